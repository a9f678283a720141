#include "ui/sessions/setupdialog.h"

#include "core/agents/setup/ownprogram.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/textview.h"

#include <QCheckBox>
#include <QPushButton>

namespace tw::ui {

SetupDialog::SetupDialog(QWidget *parent, Workspace &workspace)
    : FormDialog(parent, "setupDialog", tr("Protect Your Agents"), tr("Connect and add"))
    , m_workspace(workspace)
    , m_replay(new ReplayPanel(workspace))
{
    QAction *showChanges = makeAction(this, "showConfigChanges", tr("Show the changes to their configs…"));
    QLayout *choices = column({Label::heading(tr("Connect"), 1.1),
                               agentChoices(),
                               row({buttonFor(showChanges), {}}),
                               Label::heading(tr("Add the recommended packs"), 1.1),
                               packChoices(),
                               {}},
                              10);
    showChanges->setVisible(
        std::ranges::any_of(m_agents, [](const auto &each) { return each.first->isEnabled(); }));
    build(column({{row({{choices, 3}, {m_replay, 2}}, 16), 1},
                  Label::note(tr("Each config gets a backup. Connections and Access management can take all "
                                 "of this back."))}),
          130);
    connect(showChanges, &QAction::triggered, this, &SetupDialog::showConfigChanges);
    setSubmit([this] { return apply(); });
    plan();
}

QLayout *SetupDialog::agentChoices()
{
    QBoxLayout *list = column({}, 4);
    for (AgentSetup &each : planFirstSetup(m_workspace.folder())) {
        const bool isNeeded = each.changes && !each.changes->empty();
        auto *choice = new QCheckBox(shown(each.agent->about.title));
        choice->setObjectName(each.agent->about.id);
        choice->setChecked(each.changes.has_value());
        choice->setEnabled(isNeeded);
        const QString state = !each.changes ? sentence(each.changes.error().message)
                              : isNeeded    ? shownPath(each.agent->configFile())
                                            : tr("Already connected");
        list->addLayout(row({choice, {Label::note(state), 1}}));
        connect(choice, &QCheckBox::toggled, this, &SetupDialog::plan);
        m_agents.emplace_back(choice, std::move(each));
    }
    if (m_agents.empty())
        list->addWidget(Label::note(tr("No agent was found on this machine.")));
    return list;
}

QLayout *SetupDialog::packChoices()
{
    QBoxLayout *list = column({}, 2);
    for (const Pack &pack : starterPacks({})) {
        if (!pack.isRecommended)
            continue;
        auto *choice = new QCheckBox(shown(pack.title));
        choice->setObjectName(pack.id);
        choice->setChecked(true);
        choice->setEnabled(!pack.versionIn(m_workspace.rules()));
        Label *summary = Label::note(choice->isEnabled() ? shown(pack.summary) : tr("Already added"));
        summary->setContentsMargins(fontMetrics().height() + 6, 0, 0, 4);
        list->addWidget(choice);
        list->addWidget(summary);
        connect(choice, &QCheckBox::toggled, this, &SetupDialog::plan);
        m_packs.emplace_back(choice, pack.id);
    }
    return list;
}

void SetupDialog::plan()
{
    const auto isChosen = [](const auto &each) { return each.first->isEnabled() && each.first->isChecked(); };
    Strings ids;
    for (const auto &each : m_packs) {
        if (isChosen(each))
            ids.push_back(each.second);
    }
    m_changes = planPacks(m_workspace.rules(), ownFiles(), ids).value();
    m_replay->replaySoon(m_changes);
    acceptButton()->setEnabled(!m_changes.isEmpty() || std::ranges::any_of(m_agents, isChosen));
}

void SetupDialog::showConfigChanges()
{
    std::string text;
    for (const auto &[choice, agent] : m_agents) {
        for (const ConfigChange &change : choice->isChecked() ? *agent.changes : std::vector<ConfigChange>())
            text += "@@ " + change.place.path + '\n' + change.diff();
    }
    auto *dialog = new FormDialog(this, "configChangesDialog", tr("Changes to the Configs"));
    auto *diff = new TextView("configDiff", tr("The changes"));
    diff->showText(shownLines(text), TextView::Syntax::Diff);
    dialog->build(column({{new Card(withMargins(column({diff}), 10)), 1}}), 110, 30);
    dialog->open();
}

/// Each step that is done is switched off, so that after a failure only the rest is tried again.
Result<> SetupDialog::apply()
{
    QStringList done;
    if (!m_changes.isEmpty()) {
        TW_TRY(m_workspace.apply(m_changes, tr("add starter packs")));
        done << tr("The packs are added.");
        for (const auto &[choice, id] : m_packs)
            choice->setEnabled(choice->isEnabled() && !choice->isChecked());
        m_changes = {};
    }
    for (const auto &[choice, each] : m_agents) {
        if (!choice->isEnabled() || !choice->isChecked())
            continue;
        for (const ConfigChange &change : *each.changes)
            TW_TRY(change.apply(m_workspace.folder(), Workspace::actor()));
        choice->setEnabled(false);
        done << (tr("%1 is connected. ").arg(shown(each.agent->about.title))
                 + shown(each.agent->hook.stepLeftToUser))
                    .trimmed();
    }
    Q_EMIT m_workspace.notice(done.join(u' '));
    return {};
}

} // namespace tw::ui
