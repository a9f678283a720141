#include "ui/changes/syncdialogs.h"

#include "core/rules/agentfield.h"
#include "core/service/remoteserver.h"
#include "ui/changes/importdialog.h"
#include "ui/look/plaintext.h"

#include <QCoreApplication>
#include <QHostAddress>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

using service::RemoteServer;

class ServerDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(ServerDialog)

public:
    using Fetched = std::function<void(const RemoteServer::Login &, const RemoteServer::Snapshot &)>;

    ServerDialog(QWidget *parent, Workspace &workspace, const QString &title, Fetched fetched)
        : FormDialog(parent, "serverDialog", title, tr("Show the difference"))
        , m_workspace(workspace)
        , m_fetched(std::move(fetched))
    {
        m_url->setText(workspace.preferences().layout(u"server"_s).toString());
        for (QLineEdit *secret : {m_token, m_key})
            secret->setEchoMode(QLineEdit::Password);
        build(column({Label::note(
                          tr("An AgentField or another Toolwarden. The token and the key are not kept.")),
                      form({{tr("Address"), m_url}, {tr("Admin token"), m_token}, {tr("API key"), m_key}})}),
              72);
        connect(m_url, &QLineEdit::editingFinished, this, &ServerDialog::warnOfPlainText);
        setSubmit([this] { return fetch(); });
    }

private:
    void warnOfPlainText()
    {
        const Result<WebAddress> address = parseWebAddress(editedText(m_url));
        if (address && !address->secure && address->host != "localhost"
            && !QHostAddress(shown(address->host)).isLoopback())
            banner()->showMessage(Tone::Warning,
                                  tr("Without https, the token crosses the network unencrypted."));
    }

    Result<> fetch()
    {
        TW_ASSIGN(WebAddress address, parseWebAddress(editedText(m_url)).within("the address"));
        const RemoteServer::Login login{std::move(address), editedText(m_token), editedText(m_key)};
        acceptButton()->setEnabled(false);
        banner()->showMessage(Tone::Neutral, tr("Asking %1…").arg(shown(login.address.authority())));
        (new RemoteServer(login, this))->fetch([this, login](const Result<RemoteServer::Snapshot> &snapshot) {
            acceptButton()->setEnabled(true);
            if (!snapshot)
                return banner()->showMessage(Tone::Bad, sentence(snapshot.error().message));
            m_workspace.preferences().setLayout(u"server"_s, m_url->text());
            done(Accepted);
            m_fetched(login, *snapshot);
        });
        return cancelled();
    }

    Workspace &m_workspace;
    Fetched m_fetched;
    QLineEdit *m_url = makeLineEdit("serverUrl", tr("Address"), u"http://localhost:8080"_s);
    QLineEdit *m_token = makeLineEdit("adminToken", tr("Admin token"), tr("Sent as X-Admin-Token"));
    QLineEdit *m_key = makeLineEdit("apiKey", tr("API key"), tr("Only if an AgentField asks for one"));
};

class PushDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(PushDialog)

public:
    PushDialog(QWidget *parent, Rules local, const RemoteServer::Login &login, RemoteServer::Snapshot remote,
               std::function<void(const QString &)> pushed)
        : FormDialog(parent, "pushDialog", tr("Push to Server"), tr("Push"))
        , m_local(std::move(local))
        , m_remote(std::move(remote))
        , m_server(login)
        , m_name(shown(login.address.toString()))
        , m_pushed(std::move(pushed))
    {
        m_replace->setObjectName("replace");
        const std::string left = describeLeftBehind(m_local);
        build(column({Label::note(tr("To the %1 at %2. Policies are matched by name. %3")
                                      .arg(m_remote.isToolwarden ? u"Toolwarden"_s : u"AgentField"_s, m_name,
                                           left.empty() ? QString() : sentence(left))),
                      {m_preview, 1},
                      m_replace}),
              94);
        connect(m_replace, &QCheckBox::toggled, this, &PushDialog::plan);
        setSubmit([this] { return push(); });
        plan();
    }

    /// Closing would cut the push off between two of its steps.
    void reject() override
    {
        if (!m_isPushing)
            FormDialog::reject();
    }

private:
    void plan()
    {
        const Result<ChangeSet> planned = m_remote.planPush(m_local, m_replace->isChecked());
        if (!planned)
            banner()->showMessage(Tone::Bad, sentence(planned.error().message));
        m_changes = planned.value_or(ChangeSet());
        m_preview->showChanges(m_changes);
        acceptButton()->setEnabled(!m_changes.isEmpty());
    }

    Result<> push()
    {
        m_isPushing = true;
        acceptButton()->setEnabled(false);
        m_replace->setEnabled(false);
        banner()->showMessage(Tone::Neutral, tr("Pushing…"));
        m_server.push(m_remote, m_changes, [this](const Result<> &outcome) {
            m_isPushing = false;
            if (!outcome)
                return banner()->showMessage(Tone::Bad, sentence(outcome.error().message));
            m_pushed(
                tr("Pushed to %1: %2.").arg(m_name, shown(summarizeChanges(describeChanges(m_changes)))));
            done(Accepted);
        });
        return cancelled();
    }

    const Rules m_local;
    const RemoteServer::Snapshot m_remote;
    RemoteServer m_server;
    QString m_name;
    std::function<void(const QString &)> m_pushed;
    ChangeSet m_changes;
    bool m_isPushing = false;
    ChangePreview *m_preview = new ChangePreview;
    QCheckBox *m_replace = new QCheckBox(tr("&Remove what is only on the server"));
};

} // namespace

void pullFromServer(QWidget *parent, Workspace &workspace)
{
    const auto preview = [parent, &workspace](const RemoteServer::Login &login,
                                              const RemoteServer::Snapshot &remote) {
        (new ImportDialog(parent, workspace, remote.asFile(), shown(login.address.toString())))->open();
    };
    (new ServerDialog(parent, workspace, ServerDialog::tr("Pull from Server"), preview))->open();
}

void pushToServer(QWidget *parent, Workspace &workspace,
                  const std::function<void(const QString &report)> &pushed)
{
    const auto preview = [parent, &workspace, pushed](const RemoteServer::Login &login,
                                                      const RemoteServer::Snapshot &remote) {
        (new PushDialog(parent, workspace.rules(), login, remote, pushed))->open();
    };
    (new ServerDialog(parent, workspace, ServerDialog::tr("Push to Server"), preview))->open();
}

} // namespace tw::ui
