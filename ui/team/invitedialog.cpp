#include "ui/team/invitedialog.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/textview.h"

#include <QSpinBox>

using namespace Qt::StringLiterals;

namespace tw::ui {

InviteDialog::InviteDialog(QWidget *parent, Workspace &workspace)
    : FormDialog(parent, "inviteDialog", tr("Invite Machines"), tr("Make a token"))
    , m_jobs(workspace.pool())
{
    auto *uses = new QSpinBox;
    uses->setRange(1, 100'000);
    auto *days = new QSpinBox;
    days->setRange(1, 3650);
    days->setValue(7);
    QLineEdit *group = makeLineEdit("inviteGroup", tr("Group"), tr("None"));
    auto *options = new QWidget;
    options->setLayout(withMargins(
        form({{tr("&Machines"), uses}, {tr("&Days to use it"), days}, {tr("&Group"), group}}), 0));

    auto *command = new TextView("joinCommand", tr("The command that joins"));
    auto *outcome = new QWidget;
    outcome->setLayout(withMargins(
        column({new Label(tr("Run this on each machine. The token is shown only now.")),
                {new Card(withMargins(column({command}), 6)), 1},
                row({copyButton("copyJoinCommand", tr("Copy"), [command] { return command->toPlainText(); }),
                     {}})}),
        0));
    command->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    build(column({options, outcome}), 70, 16);
    outcome->hide();

    setBackgroundSubmit([=, this, hub = shown(workspace.hub())](const Finish &finish) {
        const team::InviteOptions invite{uses->value(), std::chrono::days(days->value()), editedText(group)};
        m_jobs.run([invite](Backend &backend) { return backend.hub().invite(invite); },
                   [=, this](const Result<std::string> &token) {
                       finish(token ? cancelled() : fail(token.error()));
                       if (!token)
                           return;
                       command->showText(u"toolwarden team join %1 %2"_s.arg(hub, shownLines(*token)));
                       options->hide();
                       outcome->show();
                       offerOnlyClose();
                   });
    });
}

} // namespace tw::ui
