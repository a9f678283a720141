#pragma once

#include "ui/widgets/formdialog.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// One server's pinned definitions, each change as a diff, to accept those that are ticked.
class PinsDialog : public FormDialog {
    Q_OBJECT

public:
    PinsDialog(QWidget *parent, Workspace &workspace, std::vector<Pin> pins);

private:
    void acceptTicked(const Finish &finish);

    std::vector<Pin> m_pins;
    QStandardItemModel m_rows{0, 2};
    JobQueue m_jobs;
};

} // namespace tw::ui
