#pragma once

#include "core/base/channel.h"
#include "core/skills/skillrun.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/textview.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Shows a plan, and then asks about each of its commands. Closing it is a no, and stops what is running.
class SkillDialog : public FormDialog {
    Q_OBJECT

public:
    SkillDialog(QWidget *parent, Workspace &workspace, SkillPlan plan);
    ~SkillDialog() override;

    void reject() override;

Q_SIGNALS:
    void ended();

private:
    QWidget *makeOverview();
    QWidget *makeConsent();
    void start();
    void ask(std::int64_t index);
    void answer(bool approved);
    void showOutput();
    void showEnd(const Result<SkillResult> &result);

    /// Shared with the job.
    struct Link {
        Channel<bool> answers{1};
        std::atomic<bool> stop = false;
        std::mutex mutex;
        std::string unshown;
    };

    const SkillPlan m_plan;
    const std::shared_ptr<Link> m_link = std::make_shared<Link>();
    QWidget *m_overview;
    QWidget *m_consent;
    Label *m_step = Label::heading({});
    Label *m_description = Label::note();
    Label *m_effects = Label::note();
    Label *m_extent = Label::note();
    TextView *m_command = new TextView("command", tr("The command, exactly as it will run"));
    TextView *m_output = new TextView("output", tr("Output"));
    QAction *m_approve = makeAction(this, "approveCommand", tr("Run this command"), icon("play"));
    QAction *m_decline = makeAction(this, "declineCommand", tr("Decline"), icon("close"));
    QAction *m_stop = makeAction(this, "stopCommand", tr("Stop"), icon("block"));
    QTimer m_outputTimer;
    QTimer m_readingTimer;
    JobQueue m_jobs;
};

} // namespace tw::ui
