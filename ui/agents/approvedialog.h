#pragma once

#include "ui/widgets/chipedit.h"
#include "ui/widgets/formdialog.h"
#include "ui/workspace/workspace.h"

#include <QStandardItemModel>

namespace tw::ui {

/// Grants tags to an agent, and shows beforehand which policies they bring into play.
class ApproveDialog : public FormDialog {
    Q_OBJECT

public:
    ApproveDialog(QWidget *parent, Workspace &workspace, const Agent &agent);

private:
    void showImpact();

    Workspace &m_workspace;
    ChipEdit *m_tags = new ChipEdit("grantedTags", tr("Tags to grant"), tr("No tags"));
    Label *m_summary = Label::heading({});
    QStandardItemModel m_impact{0, 3};
};

} // namespace tw::ui
