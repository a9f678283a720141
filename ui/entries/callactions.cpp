#include "ui/entries/callactions.h"

#include "core/insight/draft/draft.h"
#include "core/insight/replay/policytests.h"
#include "ui/entries/whydialog.h"
#include "ui/look/plaintext.h"

using namespace Qt::StringLiterals;

namespace tw::ui {

CallActions::CallActions(Workspace &workspace, EntryTable &table)
    : QObject(&table)
    , m_workspace(workspace)
    , m_table(table)
    , m_why(makeAction(&table, "whyDecision", tr("Why this decision?"), icon("info"), Qt::CTRL | Qt::Key_I))
    , m_draft(makeAction(&table, "draftPolicy", tr("Create policy from this call"), icon("add"),
                         QKeySequence::New))
    , m_saveTests(
          makeAction(&table, "saveTests", tr("Save as policy tests…"), icon("export"), QKeySequence::Save))
    , m_jobs(workspace.pool())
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
    m_jobs.run(std::move(job), [this, done](auto result) {
        if (result)
            done(std::move(*result));
        else
            Q_EMIT m_workspace.problem(sentence(result.error().message));
    });
}

void CallActions::explain()
{
    if (!m_jobs.isBusy())
        run([id = m_table.selectedId()](Backend &backend) { return backend.insight().explain(id); },
            [this](CallExplanation explanation) {
                (new WhyDialog(m_table.window(), std::move(explanation)))->open();
            });
}

void CallActions::draftPolicy()
{
    if (m_jobs.isBusy())
        return;
    run([id = m_table.selectedId()](Backend &backend) { return backend.insight().draft(id, std::nullopt); },
        [this](const Draft &draft) { Q_EMIT m_workspace.draftReady(m_table.window(), draft); });
}

void CallActions::saveTests(const std::vector<EntryId> &calls, const std::string &path)
{
    run([calls, path](Backend &backend) { return backend.insight().saveTests(calls, path); },
        [this, path](const SavedTests &saved) { Q_EMIT m_workspace.notice(shown(saved.describe(path))); });
}

} // namespace tw::ui
