#pragma once

#include "core/policy/decider.h"
#include "ui/entries/stepsview.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/chipedit.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Decides a made-up call as it is typed, and shows each policy's part in that. Records nothing.
class TryPanel : public Card {
    Q_OBJECT

public:
    explicit TryPanel(Workspace &workspace);

    void setCall(const Call &call);

protected:
    void showEvent(QShowEvent *event) override;

private:
    Result<Call> typedCall() const;
    void decide();

    Workspace &m_workspace;
    std::optional<Decider> m_decider;
    ChipEdit *m_callerTags = new ChipEdit("tryCallerTags", tr("Caller tags"), tr("None"));
    ChipEdit *m_targetTags = new ChipEdit("tryTargetTags", tr("Target tags"), tr("None"));
    QLineEdit *m_function = makeLineEdit("tryFunction", tr("Function"), tr("Such as refund"));
    QLineEdit *m_arguments =
        makeLineEdit("tryArguments", tr("Arguments as JSON"), QStringLiteral(R"({"amount": 120})"));
    Banner *m_verdict = new Banner("verdict");
    StepsView *m_steps = new StepsView("trySteps");
    JobQueue m_jobs;
};

} // namespace tw::ui
