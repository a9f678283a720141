#include "ui/insight/callactions.h"

#include "core/insight/draft.h"
#include "core/insight/policytests.h"
#include "ui/access/policydialog.h"
#include "ui/insight/whydialog.h"
#include "ui/look/plaintext.h"

using namespace Qt::StringLiterals;

namespace tw::ui {

CallActions::CallActions(Session &session, EntryTable &table)
    : QObject(&table)
    , m_session(session)
    , m_table(table)
    , m_why(makeAction(&table, "whyDecision", tr("Why this decision?"), icon("info"), Qt::CTRL | Qt::Key_I))
    , m_draft(makeAction(&table, "draftPolicy", tr("Create policy from this call"), icon("add"),
                         QKeySequence::New))
    , m_saveTests(
          makeAction(&table, "saveTests", tr("Save as policy tests…"), icon("export"), QKeySequence::Save))
    , m_worker(session.folder())
{
    table.setSelectionMode(QAbstractItemView::ExtendedSelection);
    connect(&table, &EntryTable::entrySelected, this, &CallActions::updateActions);
    connect(m_why, &QAction::triggered, this, &CallActions::explain);
    connect(m_draft, &QAction::triggered, this, &CallActions::draftPolicy);
    connect(m_saveTests, &QAction::triggered, this, [this] {
        chooseFiles(
            m_table.window(), FileChoice::Save, tr("Save as Policy Tests"), {tr("JSON Lines (*.jsonl)")},
            u"policy-tests.jsonl"_s,
            [this, calls = m_table.selectedIds()](const Strings &paths) { saveTests(calls, paths.front()); });
    });
    updateActions();
}

void CallActions::updateActions()
{
    for (QAction *action : {m_why, m_draft, m_saveTests})
        action->setEnabled(m_table.selectedId() != EntryId());
}

template<class Job, class Done>
void CallActions::run(Job job, Done done)
{
    m_worker.run(std::move(job), [this, done](auto result) {
        if (result)
            done(std::move(*result));
        else
            Q_EMIT m_session.problem(sentence(result.error().message));
    });
}

void CallActions::explain()
{
    if (!m_worker.isBusy())
        run([id = m_table.selectedId()](Store &store) { return Hindsight::of(store, id); },
            [this](Hindsight hindsight) { (new WhyDialog(m_table.window(), std::move(hindsight)))->open(); });
}

void CallActions::draftPolicy()
{
    if (m_worker.isBusy())
        return;
    run([id = m_table.selectedId()](Store &store) { return draftFromTrail(store, id); },
        [this](const Draft &draft) {
            const PolicyDialog *dialog = PolicyDialog::review(m_table.window(), m_session, draft);
            connect(dialog, &PolicyDialog::saved, this, [this] {
                Q_EMIT m_session.notice(
                    m_session.rules().settings.mode == Mode::Observe
                        ? tr("The policy is saved. In observe mode it blocks nothing yet.")
                        : tr("The policy is saved, and applies from the next call."));
            });
        });
}

void CallActions::saveTests(const std::vector<EntryId> &calls, const std::string &path)
{
    run([calls, path](Store &store) { return saveAsPolicyTests(store, calls, path); },
        [this, path](const SavedTests &saved) { Q_EMIT m_session.notice(shown(saved.describe(path))); });
}

} // namespace tw::ui
