#include "ui/sessions/sessionview.h"

#include "core/sessions/sessiontext.h"
#include "ui/entries/detailpane.h"
#include "ui/look/plaintext.h"
#include "ui/sessions/listmodels.h"

#include <QSplitter>

using namespace Qt::StringLiterals;

namespace tw::ui {

SessionView::SessionView(Workspace &workspace)
    : m_workspace(workspace)
    , m_storyView(new StoryView(workspace.preferences()))
    , m_outline(new SessionOutline(workspace))
    , m_reload(workspace, *this)
    , m_loader(workspace.pool())
    , m_writer(workspace.pool())
{
    layOut();
    connect(m_back, &QAction::triggered, this, &SessionView::backRequested);
    connect(m_next, &QAction::triggered, this, [this] { m_storyView->stepToNotable(1); });
    connect(m_previous, &QAction::triggered, this, [this] { m_storyView->stepToNotable(-1); });
    connect(m_timeline, &Timeline::stepRequested, m_storyView, &StoryView::stepToNotable);
    connect(m_timeline, &Timeline::stepChosen, m_storyView, &StoryView::selectStep);
    connect(m_storyView, &StoryView::stepChanged, m_timeline, &Timeline::setCurrent);
    connect(m_outline, &SessionOutline::rowChosen, this,
            [this](EntryId row) { m_storyView->selectStep(m_story->stepOf(row)); });
    connect(&m_reload, &LiveReload::due, this, &SessionView::load);
    connect(m_clear, &QAction::triggered, this, &SessionView::clearCounts);
    connect(m_report, &QAction::triggered, this, [this] {
        const QString day =
            shown(formatClockTime(m_story->summary.start, m_workspace.preferences().zone())).left(10);
        chooseFiles(window(), FileChoice::Save, tr("Save a Report"),
                    {tr("Web page (*.html)"), tr("Markdown (*.md)")}, u"session-%1.html"_s.arg(day),
                    [this](const Strings &paths) { writeReport(paths.front()); });
    });
}

void SessionView::layOut()
{
    m_title->setObjectName("sessionTitle");
    m_title->setElided();
    m_facts->setObjectName("sessionFacts");
    m_facts->setElided();
    m_clear->setToolTip(tr("Rules that look back at this session forget its calls so far"));
    m_findingButtons->setLayout(withMargins(m_outline->buttons(), 4));

    auto *sides = new QSplitter;
    sides->addWidget(new Card(withMargins(column({m_storyView}), 6)));
    sides->addWidget(new Card(withMargins(column({{m_outline, 1}, m_findingButtons}, 0), 6)));
    sides->setChildrenCollapsible(false);
    sides->setSizes({6600, 3400});
    auto *body = new QSplitter(Qt::Vertical);
    body->addWidget(sides);
    body->addWidget(new DetailPane(m_workspace, m_storyView->selection(), DetailPane::Place::InSession));
    body->setChildrenCollapsible(false);
    body->setSizes({3400, 2000});
    setLayout(column(
        {row({iconButtonFor(m_back), {column({m_title, m_facts}, 2), 1}, m_clearButton, buttonFor(m_report)}),
         m_banner,
         row({{m_timeline, 1}, iconButtonFor(m_previous), iconButtonFor(m_next)}, 4),
         {body, 1}}));
}

void SessionView::open(const std::string &session, EntryId row)
{
    m_session = session;
    m_wantedRow = row;
    m_banner->hide();
    present(std::make_shared<const Story>());
    m_title->setText(tr("Loading…"));
    m_facts->clear();
    load();
}

void SessionView::load()
{
    using Shared = std::shared_ptr<const Story>;
    m_reload.started();
    // The story shows first. What it touched takes longer to work out.
    const auto read = [this, session = m_session,
                       known = m_story](Backend &backend) -> Result<std::optional<Touched>> {
        TW_ASSIGN(Story story, backend.sessions().story(session));
        if (story == *known)
            return std::nullopt;
        const Shared shared = std::make_shared<const Story>(std::move(story));
        m_loader.report(backend, [this, shared] { present(shared); });
        TW_ASSIGN(Touched touched, backend.sessions().touched(*shared));
        return touched;
    };
    m_loader.restart(read, [this](Result<std::optional<Touched>> touched) {
        m_reload.finished();
        if (!touched)
            m_banner->showMessage(Tone::Bad, sentence(touched.error().message));
        else if (*touched)
            m_outline->showTouched(std::move(**touched));
    });
}

void SessionView::present(std::shared_ptr<const Story> story)
{
    m_story = std::move(story);
    const SessionSummary &summary = m_story->summary;
    QStringList facts{shown(titleOfAgent(summary.agent)), shownPath(summary.project.value_or("")),
                      shown(formatClockTime(summary.start, m_workspace.preferences().zone())).chopped(3),
                      shown(formatLength(summary)), shown(describeCounts(summary))};
    if (m_workspace.isOnHub())
        facts.prepend(shown(machineOfSession(summary.id)));
    facts.removeAll(QString());
    m_title->setText(shown(titleOf(summary)));
    m_facts->setText(facts.join(u"  ·  "_s));
    m_timeline->showStory(*m_story);
    m_storyView->showStory(m_story);
    m_outline->showFindings(m_story);
    m_findingButtons->setVisible(!m_story->findings.empty());
    m_clearButton->setVisible(
        std::ranges::any_of(m_workspace.rules().policies, [](const StoredPolicy &stored) {
            return stored.rule.enabled && stored.rule.looksBackAtSession();
        }));
    m_report->setEnabled(!m_story->rows.empty());
    for (QAction *step : {m_next, m_previous})
        step->setEnabled(std::ranges::any_of(m_story->steps, &StoryStep::standsOut));
    if (!m_story->rows.empty())
        m_storyView->selectStep(m_story->stepOf(std::exchange(m_wantedRow, {})));
}

void SessionView::clearCounts()
{
    const Result<> cleared = m_workspace.clearSession(m_session);
    m_banner->showMessage(cleared ? Tone::Good : Tone::Bad,
                          cleared ? tr("Rules that look back at this session start afresh. This is recorded.")
                                  : sentence(cleared.error().message));
}

void SessionView::writeReport(const std::string &path)
{
    m_writer.run(
        [session = m_session, path](Backend &backend) -> Result<> {
            // The story on screen may not have the latest note yet.
            TW_ASSIGN(const Story story, backend.sessions().story(session));
            return backend.sessions().writeReport(story, path);
        },
        [this, path](const Result<> &written) {
            m_banner->showMessage(written ? Tone::Good : Tone::Bad,
                                  written ? tr("The report is saved as %1.").arg(shownPath(path))
                                          : sentence(written.error().message));
        });
}

} // namespace tw::ui
