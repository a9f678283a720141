#include "ui/sessions/setupdialog.h"

#include "core/agents/setup/ownprogram.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/textview.h"

#include <QCheckBox>
#include <QPointer>
#include <QPushButton>

namespace tw::ui {
namespace {

constexpr auto isChosen = [](const auto &each) {
    return each.first->isEnabledTo(each.first->window()) && each.first->isChecked();
};

} // namespace

SetupDialog::SetupDialog(QWidget *parent, Workspace &workspace, const Agents &agents)
    : FormDialog(parent, "setupDialog", tr("Protect Your Agents"), tr("Connect and add"))
    , m_workspace(workspace)
    , m_replay(new ReplayPanel(workspace))
{
    QAction *showChanges = makeAction(this, "showConfigChanges", tr("Show the changes to their configs…"));
    QLayout *choices = column({Label::heading(tr("Connect"), 1.1),
                               agentChoices(agents),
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
    setBackgroundSubmit([this](const Finish &finish) {
        // Each step reads the choices, so they must hold still.
        setEnabled(false);
        apply([self = QPointer(this), finish](const Result<> &outcome) {
            if (self)
                self->setEnabled(true);
            finish(outcome);
        });
    });
    plan();
}

QLayout *SetupDialog::agentChoices(const Agents &agents)
{
    QBoxLayout *list = column({}, 4);
    for (const SetupBackend::AgentSetup &each : agents) {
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
        m_agents.emplace_back(choice, each);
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

/// One step at a time. Each that is done is switched off, so that after a failure only the rest is tried
/// again.
void SetupDialog::apply(const Finish &finish)
{
    const auto goOnAfter = [this, &finish](const QString &news, std::function<void()> switchOff) {
        return
            [self = QPointer(this), finish, news, switchOff = std::move(switchOff)](const Result<> &saved) {
                if (!self || !saved)
                    return finish(saved);
                switchOff();
                self->m_done << news.trimmed();
                self->apply(finish);
            };
    };
    if (!m_changes.isEmpty())
        return m_workspace.applyInBackground(
            m_changes, tr("add starter packs"), goOnAfter(tr("The packs are added."), [this] {
                for (const auto &[choice, id] : m_packs)
                    choice->setEnabled(choice->isEnabledTo(this) && !choice->isChecked());
                m_changes = {};
            }));
    if (const auto next = std::ranges::find_if(m_agents, isChosen); next != m_agents.end()) {
        const CodingAgent &agent = *next->second.agent;
        return m_workspace.editConfigs(*next->second.changes,
                                       goOnAfter(tr("%1 is connected. ").arg(shown(agent.about.title))
                                                     + shown(agent.hook.stepLeftToUser),
                                                 [choice = next->first] { choice->setEnabled(false); }));
    }
    Q_EMIT m_workspace.notice(m_done.join(u' '));
    finish({});
}

} // namespace tw::ui
