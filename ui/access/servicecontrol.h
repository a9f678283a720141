#pragma once

#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"
#include "ui/workspace/workspace.h"

#include <QProcess>

namespace tw::ui {

class FormDialog;

/// Shows whether the HTTP service runs on this store, and starts and stops it. One that it starts is a
/// process of its own, and ends with the window.
class ServiceControl : public QWidget {
    Q_OBJECT

public:
    explicit ServiceControl(Workspace &workspace);
    ~ServiceControl() override;

private:
    void refresh();
    void askToStart();
    void start(FormDialog *dialog, const QString &port, bool noAuth);
    void stop();
    std::optional<QString> adminToken();

    Workspace &m_workspace;
    QProcess m_process;
    Label *m_status = new Label;
    QPushButton *m_copyToken;
    QAction *m_start = makeAction(this, "startService", tr("Start…"), icon("play"));
    QAction *m_stop = makeAction(this, "stopService", tr("Stop"), icon("close"));
    QPushButton *m_startButton = buttonFor(m_start);
    QPushButton *m_stopButton = buttonFor(m_stop);
};

} // namespace tw::ui
