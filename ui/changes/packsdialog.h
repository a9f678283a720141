#pragma once

#include "core/rules/packs.h"
#include "ui/changes/changepreview.h"
#include "ui/replay/replaypanel.h"
#include "ui/widgets/formdialog.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Offers the starter packs, and shows the policies that the ticked ones would add.
class PacksDialog : public FormDialog {
    Q_OBJECT

public:
    PacksDialog(QWidget *parent, Workspace &workspace);

private:
    void plan();

    Workspace &m_workspace;
    OwnFiles m_own;
    Strings m_chosen{std::string(selfProtectionPack)};
    ChangeSet m_changes;
    ChangePreview *m_preview = new ChangePreview;
    ReplayPanel *m_replay;
};

} // namespace tw::ui
