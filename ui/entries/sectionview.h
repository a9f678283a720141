#pragma once

#include "ui/entries/entrydetail.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"

namespace tw::ui {

/// One titled text of the detail pane. A long text shows a part until the user asks for all of it, since
/// laying out a megabyte would stall the window on every step through the rows.
class SectionView : public QWidget {
    Q_OBJECT

public:
    SectionView(const char *objectName, const QString &accessibleName, QAction *extra = nullptr);

    void setSection(const EntryDetail::Section &section, const QStringList &marks);

private:
    void present(bool whole);

    EntryDetail::Section m_section;
    QStringList m_marks;
    Label *m_title = Label::heading({});
    TextView *m_view;
    QAction *m_showAll = makeAction(this, "showAll", tr("Show all"));
};

} // namespace tw::ui
