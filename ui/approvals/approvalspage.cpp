#include "ui/approvals/approvalspage.h"

#include "core/audit/entryformat.h"
#include "core/base/unicode.h"
#include "core/insight/draft/draft.h"
#include "core/insight/recordedcall.h"
#include "core/rules/localfacts.h"
#include "ui/entries/entrycells.h"
#include "ui/look/plaintext.h"
#include "ui/policyeditor/policydialog.h"

#include <QAction>

using namespace std::chrono_literals;

namespace tw::ui {

ApprovalsPage::ApprovalsPage(Workspace &workspace)
    : Page("approvalsPage", tr("Approvals"), "bell")
    , m_workspace(workspace)
{
    m_rows.setHorizontalHeaderLabels({tr("Time left"), tr("Agent"), tr("Tool"), tr("Call"), tr("Policy")});
    m_table->setColumnWidths({10, 16, 16, 0, 28});
    m_details->setLayout(withMargins(
        column({{row({{m_facts, 4}, {m_arguments, 5}, {m_rawArguments, 5}}, 20), 1},
                row({{m_note, 1}, buttonFor(m_deny), buttonFor(m_always), asPrimary(buttonFor(m_allow))})}),
        12));
    build(tr("Calls that a policy holds until a person answers. No answer means deny."), row({}),
          column({m_banner, {m_panel, 2}, m_hint, {m_details, 3}}));

    connect(m_allow, &QAction::triggered, this, [this] { answer(selected()->entry.id, true); });
    connect(m_deny, &QAction::triggered, this, [this] { answer(selected()->entry.id, false); });
    connect(m_note, &QLineEdit::returnPressed, m_deny, &QAction::trigger);
    connect(m_always, &QAction::triggered, this, &ApprovalsPage::reviewDraft);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &ApprovalsPage::showSelected);
    connect(&workspace, &Workspace::waitingChanged, this, &ApprovalsPage::showWaiting);
    m_clock.setInterval(250ms);
    connect(&m_clock, &QTimer::timeout, this, &ApprovalsPage::countDown);
    showWaiting();
}

/// Another call never takes the place of the selected one, where a click meant for that would answer it.
void ApprovalsPage::showWaiting()
{
    const std::vector<WaitingCall> &waiting = m_workspace.waiting();
    const auto idOf = [](const WaitingCall &call) { return call.entry.id; };
    const bool wasEmpty = m_calls.empty();
    for (int i = m_rows.rowCount() - 1; i >= 0; --i) {
        if (std::ranges::count(waiting, idOf(m_calls[i]), idOf) > 0)
            continue;
        if (m_table->selectedRow() == i)
            m_table->selectionModel()->clear();
        m_calls.erase(m_calls.begin() + i);
        m_rows.removeRow(i);
    }
    for (const WaitingCall &call : waiting) {
        if (std::ranges::count(m_calls, idOf(call), idOf) > 0)
            continue;
        const Entry &entry = call.entry;
        m_calls.push_back(call);
        m_rows.appendRow({new QStandardItem, new QStandardItem(shown(entry.caller.value_or(""))),
                          new QStandardItem(shown(entry.function)),
                          new QStandardItem(shown(summarize(entry))),
                          new QStandardItem(shown(entry.policy.value_or("")))});
    }
    if (m_calls.empty()) {
        if (isAncestorOf(window()->focusWidget()))
            setFocus();
        m_clock.stop();
        m_panel->showMessage({"bell", tr("No call is waiting"),
                              tr("While this window is open, a call that meets a policy with the action Ask "
                                 "waits here for you.")});
    } else {
        m_clock.start();
        m_panel->showContent();
        if (wasEmpty)
            m_table->selectRow(0);
        if (hasFocus())
            m_table->setFocus();
    }
    countDown();
    showSelected();
}

void ApprovalsPage::countDown()
{
    for (int i = 0; i < m_rows.rowCount(); ++i)
        m_rows.item(i, Left)->setText(tr("%1 s").arg(m_calls[i].secondsLeft()));
}

const WaitingCall *ApprovalsPage::selected() const
{
    const int row = m_table->selectedRow();
    return row < 0 || row >= std::ssize(m_calls) ? nullptr : &m_calls[row];
}

void ApprovalsPage::showSelected()
{
    const WaitingCall *call = selected();
    if (!call && m_details->isAncestorOf(focusWidget()))
        m_table->setFocus();
    m_hint->setVisible(!call && !m_calls.empty());
    for (QAction *action : {m_allow, m_always, m_deny})
        action->setEnabled(call != nullptr);
    m_details->setVisible(call != nullptr);
    if (!call)
        return;
    const Entry &entry = call->entry;
    FactsView::Facts facts;
    for (const auto &[name, value] :
         {std::pair(tr("Policy"), entry.policy), std::pair(tr("Reason"), entry.reason),
          std::pair(tr("Agent"), entry.caller), std::pair(tr("Subagent"), entry.subagent),
          std::pair(tr("Target"), entry.target), std::pair(tr("Folder"), entry.cwd),
          std::pair(tr("Session"), entry.session)}) {
        if (value)
            facts.append({name, shown(*value)});
    }
    const EntryDetail detail = EntryDetail::of(entry);
    facts = factsOfEffects(detail.effects) + facts;
    m_facts->showFacts(facts);
    m_arguments->setSection(detail.arguments, {});
    m_rawArguments->setSection(detail.rawArguments.value_or(EntryDetail::Section()), {});
    m_rawArguments->setVisible(detail.rawArguments.has_value());
}

void ApprovalsPage::answer(EntryId id, bool allows)
{
    const Result<> answered = m_workspace.answer(id, allows, allows ? "" : editedText(m_note));
    m_note->clear();
    if (answered)
        m_banner->hide();
    else
        m_banner->showMessage(Tone::Warning, sentence(answered.error().message));
}

void ApprovalsPage::reviewDraft()
{
    const Entry &entry = selected()->entry;
    const Draft draft = draftAllowing(deciderFor(m_workspace.rules()), entry);
    const auto allow = [this, id = entry.id] { answer(id, true); };
    connect(PolicyDialog::review(this, m_workspace, draft), &PolicyDialog::saved, this, allow);
}

} // namespace tw::ui
