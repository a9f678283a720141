#pragma once

#include "ui/changes/changepreview.h"
#include "ui/replay/replaypanel.h"
#include "ui/widgets/formdialog.h"

#include <QComboBox>

namespace tw::ui {

/// Renames a tag in policies, allowlists and agents, as one step.
class RenameTagDialog : public FormDialog {
    Q_OBJECT

public:
    RenameTagDialog(QWidget *parent, Workspace &workspace);

private:
    void plan();

    Workspace &m_workspace;
    ChangeSet m_changes;
    QComboBox *m_from = new QComboBox;
    QLineEdit *m_to = makeLineEdit("newTag", tr("New name"));
    ChangePreview *m_preview = new ChangePreview;
    ReplayPanel *m_replay;
    QTimer m_pause;
};

} // namespace tw::ui
