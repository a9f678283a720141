#pragma once

#include "core/policy/packs.h"
#include "ui/access/changepreview.h"
#include "ui/insight/replaypanel.h"
#include "ui/session/session.h"
#include "ui/widgets/formdialog.h"

namespace tw::ui {

/// Offers the starter packs, and shows the policies that the ticked ones would add.
class PacksDialog : public FormDialog {
    Q_OBJECT

public:
    PacksDialog(QWidget *parent, Session &session);

private:
    void plan();

    Session &m_session;
    OwnFiles m_own;
    Strings m_chosen{std::string(selfProtectionPack)};
    ChangeSet m_changes;
    ChangePreview *m_preview = new ChangePreview;
    ReplayPanel *m_replay;
};

} // namespace tw::ui
