#pragma once

#include "core/policy/policyfile.h"
#include "ui/access/changepreview.h"
#include "ui/insight/replaypanel.h"
#include "ui/session/session.h"
#include "ui/widgets/formdialog.h"

#include <QCheckBox>

namespace tw::ui {

/// Shows what importing a file would change, and applies exactly that.
class ImportDialog : public FormDialog {
    Q_OBJECT

public:
    ImportDialog(QWidget *parent, Session &session, PolicyFile file, const QString &fileName);

private:
    void plan();

    Session &m_session;
    PolicyFile m_file;
    ChangeSet m_changes;
    ChangePreview *m_preview = new ChangePreview;
    ReplayPanel *m_replay;
    QCheckBox *m_replace = new QCheckBox(tr("&Remove what is only here"));
    QCheckBox *m_settings = new QCheckBox(tr("Also take the file's &settings"));
};

} // namespace tw::ui
