#include "ui/access/servicecontrol.h"

#include "core/agents/setup/ownprogram.h"
#include "core/platform/child.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/formdialog.h"

#include <QCheckBox>
#include <QFile>

using namespace Qt::StringLiterals;

namespace tw::ui {

ServiceControl::ServiceControl(Workspace &workspace)
    : m_workspace(workspace)
    , m_copyToken(copyButton("copyToken", tr("Admin token"), [this] { return adminToken(); }))
{
    m_status->setObjectName("serviceStatus");
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_copyToken->setToolTip(tr("Copy the token that the admin routes need"));
    setLayout(row({m_status, m_copyToken, m_startButton, m_stopButton}));
    // A service without authentication must not outlive a window that crashed.
    m_process.setChildProcessModifier(endWithParent);

    connect(m_start, &QAction::triggered, this, &ServiceControl::askToStart);
    connect(m_stop, &QAction::triggered, this, &ServiceControl::stop);
    connect(&workspace, &Workspace::servicesChanged, this, &ServiceControl::refresh);
    refresh();
}

ServiceControl::~ServiceControl()
{
    m_process.disconnect();
    m_process.terminate();
    m_process.waitForFinished(3000);
}

void ServiceControl::refresh()
{
    const std::vector<RunningService> &services = m_workspace.services();
    const bool running = !services.empty();
    const bool open = std::ranges::any_of(services, &RunningService::noAuth);
    Strings urls;
    std::ranges::transform(services, std::back_inserter(urls), &RunningService::url);
    m_status->setTone(!running ? Tone::Neutral : open ? Tone::Warning : Tone::Good);
    m_status->setText(!running ? tr("The HTTP service is off")
                      : open   ? tr("Serving %1 without authentication").arg(shown(joined(urls, ", ")))
                               : tr("Serving %1").arg(shown(joined(urls, ", "))));
    m_copyToken->setVisible(running && !open);
    m_startButton->setVisible(!running);
    m_stopButton->setVisible(running);
    m_start->setEnabled(!running);
    m_stop->setEnabled(running);
}

void ServiceControl::askToStart()
{
    auto *dialog = new FormDialog(this, "serviceDialog", tr("Start the HTTP Service"), tr("Start"));
    QLineEdit *port = makeLineEdit("port", tr("Port"));
    port->setText(m_workspace.preferences().layout(u"port"_s).toString());
    port->setPlaceholderText(u"8080"_s);
    auto *noAuth = new QCheckBox(tr("&Without authentication, for trying things"));
    noAuth->setObjectName("noAuth");
    dialog->build(
        column({Label::note(tr("Scripts can then manage policies, and agents in any language can have their "
                               "calls checked. It listens on this machine only, and stops with the "
                               "window. To keep it running, use “toolwarden serve”.")),
                form({{tr("Port"), port}}), noAuth}),
        64);
    dialog->setSubmit([this, dialog, port, noAuth] {
        m_workspace.preferences().setLayout(u"port"_s, port->text());
        if (m_process.state() == QProcess::NotRunning)
            start(dialog, editedText(port).empty() ? port->placeholderText() : port->text().trimmed(),
                  noAuth->isChecked());
        return cancelled();
    });
    dialog->open();
}

/// The dialog stays open until the service says that it listens, or why it does not.
void ServiceControl::start(FormDialog *dialog, const QString &port, bool noAuth)
{
    m_process.disconnect(dialog);
    connect(&m_process, &QProcess::readyReadStandardOutput, dialog,
            [dialog] { dialog->done(QDialog::Accepted); });
    connect(&m_process, &QProcess::stateChanged, dialog, [this, dialog](QProcess::ProcessState state) {
        if (state != QProcess::NotRunning)
            return;
        const QByteArray said = m_process.readAllStandardError().trimmed().replace("toolwarden: ", "");
        dialog->banner()->showMessage(Tone::Bad, said.isEmpty()
                                                     ? tr("%1 did not start.").arg(m_process.program())
                                                     : sentence(said.toStdString()));
    });
    QStringList arguments{u"--home"_s, QFile::decodeName(m_workspace.folder().path().c_str()), u"serve"_s,
                          u"--port="_s + port};
    if (noAuth)
        arguments.append(u"--no-auth"_s);
    m_process.start(QFile::decodeName(programBeside().c_str()), arguments);
}

void ServiceControl::stop()
{
    for (const RunningService &service : m_workspace.services()) {
        if (const Result<> asked = m_workspace.stopService(service); !asked)
            Q_EMIT m_workspace.problem(sentence(asked.error().message));
    }
}

std::optional<QString> ServiceControl::adminToken()
{
    const Result<std::string> token = adminTokenOf(m_workspace.folder());
    if (!token)
        Q_EMIT m_workspace.problem(sentence(token.error().message));
    return token ? std::optional(QString::fromStdString(*token)) : std::nullopt;
}

} // namespace tw::ui
