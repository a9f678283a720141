#pragma once

#include "core/rules/changeset.h"
#include "ui/widgets/label.h"

#include <QStandardItemModel>

namespace tw::ui {

/// What a set of changes would do, rule by rule, under a summary.
class ChangePreview : public QWidget {
    Q_OBJECT

public:
    ChangePreview();

    void showChanges(const ChangeSet &changes);

private:
    QStandardItemModel m_rows{0, 2};
    Label *m_summary = Label::heading({});
};

} // namespace tw::ui
