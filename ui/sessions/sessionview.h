#pragma once

#include "ui/sessions/livereload.h"
#include "ui/sessions/sessionoutline.h"
#include "ui/sessions/storyview.h"
#include "ui/sessions/timeline.h"
#include "ui/widgets/banner.h"

namespace tw::ui {

/// One session: its story, with a timeline above, its findings and what it touched beside, and a row's
/// details below. It follows the session while that runs.
class SessionView : public QWidget {
    Q_OBJECT

public:
    explicit SessionView(Workspace &workspace);

    /// At that row, unless it is zero.
    void open(const std::string &session, EntryId row);
    void focusStory() { m_storyView->setFocus(); }

Q_SIGNALS:
    void backRequested();

private:
    void layOut();
    void load();
    void present(std::shared_ptr<const Story> story);
    void clearCounts();
    void writeReport(const std::string &path);

    Workspace &m_workspace;
    std::string m_session;
    EntryId m_wantedRow{};
    std::shared_ptr<const Story> m_story;
    Label *m_title = Label::heading({}, 1.3);
    Label *m_facts = new Label({}, Tone::Neutral);
    Banner *m_banner = new Banner("sessionBanner");
    Timeline *m_timeline = new Timeline;
    StoryView *m_storyView;
    SessionOutline *m_outline;
    QWidget *m_findingButtons = new QWidget;
    QAction *m_back =
        makeAction(this, "backToSessions", tr("All sessions"), icon("back"), QKeySequence::Back);
    QAction *m_previous =
        makeAction(this, "previousNotable", tr("Previous denial, error or finding"), icon("up"), Qt::Key_P);
    QAction *m_next =
        makeAction(this, "nextNotable", tr("Next denial, error or finding"), icon("down"), Qt::Key_N);
    QAction *m_report = makeAction(this, "saveReport", tr("Report…"), icon("export"), QKeySequence::Print);
    QAction *m_clear = makeAction(this, "clearSession", tr("Clear counts"), icon("close"));
    QWidget *m_clearButton = buttonFor(m_clear);
    LiveReload m_reload;
    JobQueue m_loader;
    JobQueue m_writer;
};

} // namespace tw::ui
