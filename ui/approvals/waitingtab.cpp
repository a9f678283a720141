#include "ui/approvals/waitingtab.h"

#include "core/audit/entryformat.h"
#include "core/rules/wording.h"
#include "ui/entries/entrycells.h"
#include "ui/look/plaintext.h"
#include "ui/policyeditor/policydialog.h"
#include "ui/widgets/celldelegate.h"

#include <QMenu>

using namespace std::chrono_literals;

namespace tw::ui {
namespace {

EntryId idOfCall(const WaitingCall &call)
{
    return call.entry.id;
}

} // namespace

WaitingTab::WaitingTab(Workspace &workspace)
    : Tab("waitingPage", tr("Waiting"))
    , m_workspace(workspace)
{
    m_rows.setHorizontalHeaderLabels(
        {tr("Time left"), tr("Agent"), tr("Project"), tr("Tool"), tr("Call"), tr("Policy")});
    m_table->setColumnWidths({8, 11, 14, 12, 0, 24});
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_details->setLayout(withMargins(
        column({{row({{m_facts, 5}, {m_arguments, 4}, {m_rawArguments, 3}}, 20), 1},
                row({{m_note, 1}, buttonFor(m_deny), allowForButton(), asPrimary(buttonFor(m_allow))})}),
        12));
    build(tr("Calls that a policy holds until a person answers. No answer means deny."), row({}),
          column({m_banner, {m_panel, 2}, m_hint, {m_details, 3}}));

    connect(m_allow, &QAction::triggered, this, [this] { answer(selectedIds(), {.allows = true}); });
    connect(m_forSession, &QAction::triggered, this,
            [this] { answer(selectedIds(), {.allows = true, .scope = GrantScope::Session}); });
    connect(m_forProject, &QAction::triggered, this,
            [this] { answer(selectedIds(), {.allows = true, .scope = GrantScope::Project}); });
    connect(m_deny, &QAction::triggered, this,
            [this] { answer(selectedIds(), {.note = editedText(m_note)}); });
    connect(m_note, &QLineEdit::returnPressed, m_deny, &QAction::trigger);
    connect(m_always, &QAction::triggered, this, &WaitingTab::reviewDraft);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &WaitingTab::showSelected);
    connect(&workspace, &Workspace::waitingChanged, this, &WaitingTab::showWaiting);
    m_clock.setInterval(250ms);
    connect(&m_clock, &QTimer::timeout, this, &WaitingTab::countDown);
    showWaiting();
}

QPushButton *WaitingTab::allowForButton()
{
    auto *button = new QPushButton(icon("access"), tr("Allow like calls"));
    button->setObjectName("allowLikeCalls");
    auto *menu = new QMenu(button);
    button->setMenu(menu);
    menu->addActions({m_forSession, m_forProject});
    for (const auto &[name, text, length] : {std::tuple("allowFor15Minutes", tr("For 1&5 minutes"), 15min),
                                             std::tuple("allowForHour", tr("For an &hour"), 60min),
                                             std::tuple("allowFor8Hours", tr("For &8 hours"), 480min)}) {
        QAction *action = makeAction(this, name, text);
        connect(action, &QAction::triggered, this, [this, span = length] {
            answer(selectedIds(), {.allows = true, .scope = GrantScope::Agent, .until = now() + span});
        });
        menu->addAction(action);
    }
    menu->addSeparator();
    menu->addAction(m_always);
    return button;
}

void WaitingTab::select(EntryId call)
{
    if (const auto found = std::ranges::find(m_calls, call, idOfCall); found != m_calls.end())
        m_table->selectionModel()->setCurrentIndex(m_rows.index(int(found - m_calls.begin()), 0),
                                                   QItemSelectionModel::ClearAndSelect
                                                       | QItemSelectionModel::Rows);
}

/// Another call never takes the place of a selected one, where a click meant for that would answer it.
void WaitingTab::showWaiting()
{
    const std::vector<WaitingCall> &waiting = m_workspace.waiting();
    const bool wasEmpty = m_calls.empty();
    for (int i = m_rows.rowCount() - 1; i >= 0; --i) {
        if (std::ranges::count(waiting, idOfCall(m_calls[i]), idOfCall) > 0)
            continue;
        m_table->selectionModel()->select(m_rows.index(i, 0),
                                          QItemSelectionModel::Deselect | QItemSelectionModel::Rows);
        if (m_table->currentIndex().row() == i)
            m_table->selectionModel()->clearCurrentIndex();
        m_rows.removeRow(i);
        m_calls.erase(m_calls.begin() + i);
    }
    for (const WaitingCall &call : waiting) {
        if (std::ranges::count(m_calls, idOfCall(call), idOfCall) > 0)
            continue;
        const Entry &entry = call.entry;
        m_calls.push_back(call);
        m_rows.appendRow(textItems({{},
                                    shown(entry.caller.value_or("")),
                                    shownFolderName(call.project.value_or("")),
                                    shown(entry.function),
                                    shown(summarize(entry)),
                                    shown(entry.policy.value_or(""))}));
    }
    setNote(m_calls.empty() ? QString() : QString::number(m_calls.size()));
    if (m_calls.empty()) {
        if (isAncestorOf(window()->focusWidget()))
            setFocus();
        m_clock.stop();
        m_panel->showMessage({"bell", tr("No call is waiting"),
                              tr("While Toolwarden runs, a call that meets a policy with the action Ask "
                                 "waits here for you.")});
    } else {
        m_clock.start();
        m_panel->showContent();
        if (wasEmpty)
            select(idOfCall(m_calls.front()));
        if (hasFocus())
            m_table->setFocus();
    }
    countDown();
    showSelected();
}

void WaitingTab::countDown()
{
    for (int i = 0; i < m_rows.rowCount(); ++i)
        m_rows.item(i, Left)->setText(tr("%1 s").arg(m_calls[i].secondsLeft()));
}

std::vector<EntryId> WaitingTab::selectedIds() const
{
    std::vector<EntryId> ids;
    for (const int row : m_table->selectedRows())
        ids.push_back(idOfCall(m_calls.at(row)));
    return ids;
}

void WaitingTab::showSelected()
{
    const std::vector<int> rows = m_table->selectedRows();
    if (rows.empty() && m_details->isAncestorOf(focusWidget()))
        m_table->setFocus();
    m_hint->setVisible(rows.empty() && !m_calls.empty());
    m_details->setVisible(!rows.empty());
    for (QAction *action : actions())
        action->setEnabled(!rows.empty());
    if (rows.empty())
        return;
    m_always->setEnabled(rows.size() == 1);
    m_forSession->setEnabled(
        std::ranges::all_of(rows, [&](int row) { return m_calls.at(row).entry.session.has_value(); }));
    m_forProject->setEnabled(
        std::ranges::all_of(rows, [&](int row) { return m_calls.at(row).project.has_value(); }));
    m_allow->setText(rows.size() == 1 ? tr("Allow once") : tr("Allow these %1 once").arg(rows.size()));
    m_deny->setText(rows.size() == 1 ? tr("Deny") : tr("Deny these %1").arg(rows.size()));
    const int current = m_table->currentIndex().row();
    showDetails(m_calls.at(std::ranges::count(rows, current) > 0 ? current : rows.front()));
}

void WaitingTab::showDetails(const WaitingCall &call)
{
    const Entry &entry = call.entry;
    const EntryDetail detail = EntryDetail::of(entry);
    FactsView::Facts facts = factsOfEffects(detail.effects);
    for (const auto &[name, value] :
         {std::pair(tr("Prompt"), call.prompt), std::pair(tr("Policy"), entry.policy),
          std::pair(tr("Reason"), entry.reason), std::pair(tr("Agent"), entry.caller),
          std::pair(tr("Subagent"), entry.subagent), std::pair(tr("Target"), entry.target),
          std::pair(tr("Folder"), entry.cwd), std::pair(tr("Session"), entry.session)}) {
        if (value)
            facts.append({name, shown(shortened(*value, 500))});
    }
    facts.append({tr("Like calls"), shown(describeLikeCalls(call.likeCalls))});
    m_facts->showFacts(facts);
    m_arguments->setSection(detail.arguments, {});
    m_rawArguments->setSection(detail.rawArguments.value_or(EntryDetail::Section()), {});
    m_rawArguments->setVisible(detail.rawArguments.has_value());
}

void WaitingTab::answer(const std::vector<EntryId> &ids, const Answer &answer)
{
    const Result<std::vector<Grant>> grants = m_workspace.approvals().answer(ids, answer);
    if (!grants)
        return m_banner->showMessage(Tone::Warning, sentence(grants.error().message));
    m_note->clear();
    if (grants->empty())
        return m_banner->hide();
    m_banner->showMessage(Tone::Good,
                          tr("Allowed %1, with calls like it. You can take that back under Grants.")
                              .arg(shown(grants->front().describeScope())));
}

void WaitingTab::reviewDraft()
{
    const WaitingCall &call = m_calls.at(m_table->selectedRow());
    Draft draft = call.rule;
    draft.policy.name = unusedName(m_workspace.rules().policies, draft.policy.name);
    const auto allow = [this, id = idOfCall(call)] { answer({id}, {.allows = true}); };
    connect(PolicyDialog::review(this, m_workspace, draft), &PolicyDialog::saved, this, allow);
}

} // namespace tw::ui
