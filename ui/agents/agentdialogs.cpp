#include "ui/agents/agentdialogs.h"

#include "ui/agents/agenttab.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/chipedit.h"
#include "ui/widgets/formdialog.h"
#include "ui/workspace/suggestions.h"

namespace tw::ui {
namespace {

QString titleAbout(const QString &pattern, const Agent &agent)
{
    return pattern.arg(shown(shortened(agent.id, 60)));
}

void askForAgent(QWidget *parent, Workspace &workspace, const std::optional<Agent> &existing)
{
    auto *dialog = new FormDialog(parent, "agentDialog",
                                  existing ? AgentTab::tr("Edit Agent") : AgentTab::tr("Add Agent"),
                                  existing ? AgentTab::tr("Save") : AgentTab::tr("Add"));
    QLineEdit *id = makeLineEdit("agentId", AgentTab::tr("Name"), AgentTab::tr("Such as billing-bot"));
    auto *tags = new ChipEdit("agentTags", AgentTab::tr("Tags"), AgentTab::tr("No tags"));
    QLineEdit *url = makeLineEdit("agentUrl", AgentTab::tr("URL"),
                                  AgentTab::tr("Only if other agents call it through the gateway"));
    const Agent before = existing.value_or(Agent());
    id->setText(shown(before.id));
    id->setEnabled(!existing);
    tags->setValues(toQStrings(before.approvedTags));
    tags->setEnabled(!before.isBarred());
    url->setText(QString::fromStdString(before.url));
    auto *jobs = new JobQueue(workspace.pool());
    jobs->setParent(dialog);
    loadSuggestions(*jobs, workspace.rules(),
                    [tags](const Suggestions &known) { tags->setSuggestions(known.tags); });

    dialog->build(
        form({{AgentTab::tr("Name"), id}, {AgentTab::tr("Tags"), tags}, {AgentTab::tr("URL"), url}}), 72);
    dialog->setSubmit([=, &workspace] {
        const Strings granted = toStrings(tags->values());
        if (!existing)
            return workspace.apply(AgentEdit::adding(editedText(id), granted, editedText(url)));
        // What was left alone must not overwrite a change made elsewhere in the meantime.
        return workspace.apply(AgentEdit::saving(
            before.id, granted == before.approvedTags ? std::nullopt : std::optional(granted),
            url->isModified() ? std::optional(editedText(url)) : std::nullopt));
    });
    dialog->open();
}

void askToWithdraw(QWidget *parent, Workspace &workspace, const Agent &agent, const QString &verb,
                   AgentEdit (*makeEdit)(const std::string &, std::string))
{
    auto *dialog =
        new FormDialog(parent, "withdrawDialog", titleAbout(AgentTab::tr("%1 “%2”").arg(verb), agent), verb);
    QLineEdit *reason =
        makeLineEdit("reason", AgentTab::tr("Reason"), AgentTab::tr("Optional, for the audit trail"));
    const QString loss =
        agent.approvedTags.empty()
            ? QString()
            : AgentTab::tr("It loses the tags %1. ").arg(shown(joined(agent.approvedTags, ", ")));
    dialog->build(
        column({Label::note(loss + AgentTab::tr("Calls from and to it are denied until it is approved.")),
                form({{AgentTab::tr("Reason"), reason}})}),
        64);
    dialog->setSubmit([&workspace, id = agent.id, reason, makeEdit] {
        return workspace.apply(makeEdit(id, editedText(reason)));
    });
    dialog->open();
}

void showKey(QWidget *parent, const Agent &agent, const QString &key)
{
    auto *dialog = new FormDialog(parent, "keyDialog", titleAbout(AgentTab::tr("Key of “%1”"), agent));
    QLineEdit *field = makeLineEdit("key", AgentTab::tr("Key"));
    field->setReadOnly(true);
    field->setFont(codeFont(field->font()));
    field->setText(key);
    dialog->build(
        column(
            {Label::note(AgentTab::tr("Copy it now: only its hash is kept. The agent sends it as X-API-Key "
                                      "or as a Bearer token.")),
             row({{field, 1}, copyButton("copyKey", AgentTab::tr("Copy"), [key] { return key; })})}),
        88);
    dialog->open();
}

} // namespace

void askToAddAgent(QWidget *parent, Workspace &workspace)
{
    askForAgent(parent, workspace, std::nullopt);
}

void askToEditAgent(QWidget *parent, Workspace &workspace, const Agent &agent)
{
    askForAgent(parent, workspace, agent);
}

void askToRejectAgent(QWidget *parent, Workspace &workspace, const Agent &agent)
{
    askToWithdraw(parent, workspace, agent, AgentTab::tr("Reject"), AgentEdit::rejecting);
}

void askToRevokeAgent(QWidget *parent, Workspace &workspace, const Agent &agent)
{
    askToWithdraw(parent, workspace, agent, AgentTab::tr("Revoke"), AgentEdit::revoking);
}

void askToRemoveAgent(QWidget *parent, Workspace &workspace, const Agent &agent)
{
    auto *dialog = new FormDialog(parent, "removeDialog", titleAbout(AgentTab::tr("Remove “%1”"), agent),
                                  AgentTab::tr("Remove"));
    dialog->build(column({Label::note(
                      AgentTab::tr("Its key stops working, and policies no longer see its tags, not even "
                                   "those that deny. To block it, revoke it instead. Its calls stay in "
                                   "the audit trail."))}),
                  64);
    dialog->setSubmit([&workspace, id = agent.id] { return workspace.apply(AgentEdit::removing(id)); });
    dialog->open();
}

void askForNewKey(QWidget *parent, Workspace &workspace, const Agent &agent)
{
    auto *dialog = new FormDialog(parent, "rekeyDialog", titleAbout(AgentTab::tr("New Key for “%1”"), agent),
                                  AgentTab::tr("Make a key"));
    dialog->build(
        column({Label::note(agent.keyHash.empty()
                                ? AgentTab::tr("The key alone tells the HTTP service who is calling.")
                                : AgentTab::tr("Its present key stops working at once."))}),
        64);
    const std::string key = makeKey();
    dialog->setSubmit(
        [&workspace, id = agent.id, key] { return workspace.apply(AgentEdit::rekeying(id, key)); });
    QObject::connect(dialog, &QDialog::accepted, parent,
                     [parent, agent, key] { showKey(parent, agent, shown(key)); });
    dialog->open();
}

} // namespace tw::ui
