#pragma once

#include "core/rules/packs.h"
#include "ui/changes/changepreview.h"
#include "ui/replay/replaypanel.h"
#include "ui/widgets/formdialog.h"
#include "ui/workspace/workspace.h"

class QGridLayout;

namespace tw::ui {

/// Offers the starter packs, and shows what the ticked ones would add or update.
class PacksDialog : public FormDialog {
    Q_OBJECT

public:
    PacksDialog(QWidget *parent, Workspace &workspace);

private:
    void plan();
    void addChoice(QGridLayout *choices, const Pack &pack);

    Workspace &m_workspace;
    OwnFiles m_own;
    Strings m_chosen;
    ChangeSet m_changes;
    ChangePreview *m_preview = new ChangePreview;
    ReplayPanel *m_replay;
    Label *m_kept = Label::note({});
};

} // namespace tw::ui
