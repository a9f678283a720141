#pragma once

#include "ui/widgets/formdialog.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Makes a token, and shows the command that joins with it.
class InviteDialog : public FormDialog {
    Q_OBJECT

public:
    InviteDialog(QWidget *parent, Workspace &workspace);

private:
    JobQueue m_jobs;
};

} // namespace tw::ui
