#include "ui/shell/hubdialog.h"

#include "core/http/post.h"
#include "ui/shell/mainwindow.h"
#include "ui/widgets/formdialog.h"

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

/// Owns a window on a hub and its workspace, which has to go last.
class HubWindow : public QObject {
public:
    HubWindow(QObject *parent, std::unique_ptr<Workspace> workspace)
        : QObject(parent)
        , m_workspace(std::move(workspace))
        , m_window(*m_workspace)
    {
        connect(&m_window, &MainWindow::closed, this, &QObject::deleteLater);
        m_window.show();
    }

private:
    std::unique_ptr<Workspace> m_workspace;
    MainWindow m_window;
};

} // namespace

void openHubDialog(QWidget *parent, Workspace &workspace)
{
    Preferences &preferences = workspace.preferences();
    const HubLogin usual = HubLogin::fromEnvironment({});
    QLineEdit *url = makeLineEdit("hubUrl", FormDialog::tr("Hub"), u"https://hub.example.com:8443"_s);
    url->setText(preferences.layout(u"hub"_s).toString());
    QLineEdit *token = makeLineEdit("adminToken", FormDialog::tr("Admin token"));
    token->setEchoMode(QLineEdit::Password);
    token->setText(QString::fromStdString(usual.token));
    QLineEdit *certificate = makeLineEdit("hubCertificate", FormDialog::tr("Certificate"),
                                          FormDialog::tr("Only if “team init” printed one"));
    certificate->setText(usual.certificate.empty() ? preferences.layout(u"hubCertificate"_s).toString()
                                                   : QString::fromStdString(usual.certificate));

    auto *dialog = new FormDialog(parent, "hubDialog", FormDialog::tr("Open a Hub"), FormDialog::tr("Open"));
    dialog->build(
        column({form({{FormDialog::tr("&Hub"), url},
                      {FormDialog::tr("&Admin token"), token},
                      {FormDialog::tr("&Certificate"), certificate}}),
                Label::note(FormDialog::tr("It opens in a window of its own. The token is not saved."))}),
        70);
    const auto jobs = std::make_shared<JobQueue>(workspace.pool());
    dialog->setBackgroundSubmit(
        [=, &preferences, folder = workspace.folder()](const FormDialog::Finish &finish) {
            const HubLogin login{editedText(url), editedText(token), editedText(certificate)};
            const auto open = [=, &preferences](const Result<Rules> &reached) -> Result<> {
                TW_TRY(reached);
                TW_ASSIGN(std::unique_ptr<Workspace> hub, Workspace::open(folder, login));
                preferences.setLayout(u"hub"_s, url->text());
                preferences.setLayout(u"hubCertificate"_s, certificate->text());
                new HubWindow(parent, std::move(hub));
                return {};
            };
            // A hub that does not answer must not stall the window.
            jobs->run(
                [login, folder](Backend &) -> Result<Rules> {
                    TW_ASSIGN(const auto hub, openHubBackend(login, http::post, folder, Workspace::actor()));
                    hub->setLockTimeout(std::chrono::seconds(7));
                    return hub->rules().load();
                },
                [open, finish](const Result<Rules> &reached) { finish(open(reached)); });
        });
    dialog->open();
}

} // namespace tw::ui
