#include "ui/entries/callactions.h"

#include "core/insight/draft/draft.h"
#include "core/insight/replay/policytests.h"
#include "ui/entries/notedialog.h"
#include "ui/entries/whydialog.h"
#include "ui/look/plaintext.h"

using namespace Qt::StringLiterals;

namespace tw::ui {

CallActions::CallActions(Workspace &workspace, EntrySelection &selection)
    : QObject(&selection.view())
    , m_workspace(workspace)
    , m_selection(selection)
    , m_view(selection.view())
    , m_why(makeAction(&m_view, "whyDecision", tr("Why this decision?"), icon("info"), Qt::CTRL | Qt::Key_I))
    , m_draft(makeAction(&m_view, "draftPolicy", tr("Create policy from this call"), icon("add"),
                         QKeySequence::New))
    , m_saveTests(
          makeAction(&m_view, "saveTests", tr("Save as policy tests…"), icon("export"), QKeySequence::Save))
    , m_note(makeAction(&m_view, "addNote", tr("Add a note…"), icon("note"), Qt::CTRL | Qt::Key_M))
    , m_jobs(workspace.pool())
{
    connect(m_note, &QAction::triggered, this, &CallActions::addNote);
    connect(&selection, &EntrySelection::currentChanged, this, &CallActions::updateActions);
    connect(m_why, &QAction::triggered, this, &CallActions::explain);
    connect(m_draft, &QAction::triggered, this, &CallActions::draftPolicy);
    connect(m_saveTests, &QAction::triggered, this, [this] {
        chooseFiles(
            m_view.window(), FileChoice::Save, tr("Save as Policy Tests"), {tr("JSON Lines (*.jsonl)")},
            u"policy-tests.jsonl"_s,
            [this, calls = m_selection.all()](const Strings &paths) { saveTests(calls, paths.front()); });
    });
    updateActions();
}

void CallActions::updateActions()
{
    for (QAction *action : {m_why, m_draft, m_saveTests, m_note})
        action->setEnabled(m_selection.current() != EntryId());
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

void CallActions::addNote()
{
    const EntryId row = m_selection.current();
    askForNote(m_view.window(), tr("Add a Note"), tr("On row %1.").arg(number(row)), tr("Add"),
               [this, row](const std::string &text) -> Result<> {
                   TW_TRY(m_workspace.addNote(row, text));
                   m_selection.setCurrent(m_selection.current(), m_selection.marks());
                   return {};
               });
}

void CallActions::explain()
{
    if (!m_jobs.isBusy())
        run([id = m_selection.current()](Backend &backend) { return backend.insight().explain(id); },
            [this](CallExplanation explanation) {
                (new WhyDialog(m_view.window(), m_workspace, std::move(explanation)))->open();
            });
}

void CallActions::draftPolicy()
{
    if (m_jobs.isBusy())
        return;
    run([id = m_selection.current()](Backend &backend) { return backend.insight().draft(id, std::nullopt); },
        [this](const Draft &draft) { Q_EMIT m_workspace.draftReady(m_view.window(), draft); });
}

void CallActions::saveTests(const std::vector<EntryId> &calls, const std::string &path)
{
    run([calls, path](Backend &backend) { return backend.insight().saveTests(calls, path); },
        [this, path](const SavedTests &saved) { Q_EMIT m_workspace.notice(shown(saved.describe(path))); });
}

} // namespace tw::ui
