#pragma once

#include "core/rules/policyfile.h"
#include "ui/changes/changepreview.h"
#include "ui/replay/replaypanel.h"
#include "ui/widgets/formdialog.h"
#include "ui/workspace/workspace.h"

#include <QCheckBox>

namespace tw::ui {

/// Shows what importing a file would change, and applies exactly that.
class ImportDialog : public FormDialog {
    Q_OBJECT

public:
    ImportDialog(QWidget *parent, Workspace &workspace, PolicyFile file, const QString &fileName);

private:
    void plan();

    Workspace &m_workspace;
    PolicyFile m_file;
    ChangeSet m_changes;
    ChangePreview *m_preview = new ChangePreview;
    ReplayPanel *m_replay;
    QCheckBox *m_replace = new QCheckBox(tr("&Remove what is only here"));
    QCheckBox *m_settings = new QCheckBox(tr("Also take the file's &settings"));
};

} // namespace tw::ui
