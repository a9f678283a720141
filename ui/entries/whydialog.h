#pragma once

#include "core/insight/explain/callexplanation.h"
#include "ui/entries/earlierrows.h"
#include "ui/entries/stepsview.h"
#include "ui/widgets/formdialog.h"

namespace tw::ui {

/// Why a recorded call was decided as it was, and how it would be today.
class WhyDialog : public FormDialog {
    Q_OBJECT

public:
    WhyDialog(QWidget *parent, Workspace &workspace, CallExplanation explanation);

private:
    enum When { Then, Today };

    void present(int when);

    CallExplanation m_explanation;
    Banner *m_verdict = new Banner("verdict");
    EarlierRows *m_earlier;
    StepsView *m_steps = new StepsView("whySteps");
    Label *m_remark = Label::note();
};

} // namespace tw::ui
