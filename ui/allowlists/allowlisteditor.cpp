#include "ui/allowlists/allowlisteditor.h"

#include "core/base/unicode.h"
#include "ui/look/plaintext.h"
#include "ui/workspace/suggestions.h"

namespace tw::ui {

AllowlistEditor::AllowlistEditor(Workspace &workspace)
    : m_workspace(workspace)
    , m_refusals(new RefusalPanel(workspace))
    , m_jobs(workspace.pool())
{
    m_note->setObjectName("allowlistNote");
    m_message->setToolTip(tr("What a refused caller is told. {name} stands for the tool."));
    QLayout *fields = form({{tr("Name"), m_name},
                            {tr("Agents"), m_agents},
                            {tr("Caller tags"), m_tags},
                            {tr("Deny message"), m_message},
                            {{}, m_note}});
    setLayout(column({new Card(withMargins(fields, 12)), {row({{m_tools, 1}, {m_refusals, 1}}), 1}}));

    connect(m_name, &QLineEdit::editingFinished, this,
            [this] { saveText(m_name, &Allowlist::name, tr("rename “%1”")); });
    connect(m_message, &QLineEdit::editingFinished, this,
            [this] { saveText(m_message, &Allowlist::denyMessage, tr("change the message of “%1”")); });
    connect(m_agents, &ChipEdit::committed, this, [this] {
        save(tr("assign “%1”"), [this](Allowlist &list) { list.agents = toStrings(m_agents->values()); });
    });
    connect(m_tags, &ChipEdit::committed, this, [this] {
        save(tr("assign “%1”"), [this](Allowlist &list) { list.callerTags = toStrings(m_tags->values()); });
    });
    connect(m_tools, &ToolChecklist::edited, this, [this](const Strings &tools) {
        save(tr("change the tools of “%1”"), [&](Allowlist &list) { list.tools = tools; });
    });
    connect(m_refusals, &RefusalPanel::allowRequested, this, [this](const std::string &tool) {
        save(tr("allow a tool in “%1”"), [&](Allowlist &list) { addOnce(list.tools, tool); });
    });
}

void AllowlistEditor::showEvent(QShowEvent *)
{
    loadSuggestions(m_jobs, m_workspace.rules(), [this](const Suggestions &suggestions) {
        m_agents->setSuggestions(suggestions.agents);
        m_tags->setSuggestions(suggestions.tags);
    });
    m_jobs.run([](Backend &backend) { return backend.trail().recentTools(); },
               [this](const Result<Strings> &tools) { m_tools->setSeen(tools.value_or(Strings())); });
}

void AllowlistEditor::setAllowlist(const StoredAllowlist &allowlist)
{
    const bool isAnother = std::exchange(m_stored, allowlist).id != allowlist.id;
    const Allowlist &list = m_stored.rule;
    // A change from elsewhere must not wipe out what is being typed.
    for (const auto &[field, text] :
         {std::pair(m_name, &list.name), std::pair(m_message, &list.denyMessage)}) {
        if (isAnother || !field->isModified())
            field->setText(toQString(*text));
    }
    for (const auto &[field, names] :
         {std::pair(m_agents, &list.agents), std::pair(m_tags, &list.callerTags)}) {
        if (isAnother || !field->isTyping())
            field->setValues(toQStrings(*names));
    }
    if (isAnother)
        m_tools->forgetUnticked();
    m_tools->setAllowed(list.tools);
    m_refusals->setAllowlist(m_stored);
    m_note->setTone(list.isAssigned() ? Tone::Neutral : Tone::Warning);
    m_note->setText(list.isAssigned()
                        ? tr("These callers may use only the ticked tools. Policies still apply to them.")
                        : tr("Not assigned yet, so it holds nobody. Name an agent or a caller tag."));
}

void AllowlistEditor::beginRename()
{
    m_name->setFocus();
    m_name->selectAll();
}

void AllowlistEditor::saveText(QLineEdit *field, std::string Allowlist::*member, const QString &undoText)
{
    const std::string text = editedText(field);
    field->setModified(false);
    save(undoText, [&](Allowlist &list) { list.*member = text; });
}

void AllowlistEditor::save(const QString &undoText, const std::function<void(Allowlist &)> &edit)
{
    Allowlist list = m_stored.rule;
    edit(list);
    if (list == m_stored.rule)
        return;
    const Result<ChangeSet> saved = m_workspace.apply(
        {.allowlists = {AllowlistChange::editing(m_stored, list)}}, undoText.arg(shown(m_stored.rule.name)));
    if (saved)
        return;
    setAllowlist(StoredAllowlist(m_stored));
    Q_EMIT failed(tr("Not saved: %1.").arg(shown(saved.error().message)));
}

} // namespace tw::ui
