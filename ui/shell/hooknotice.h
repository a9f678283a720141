#pragma once

#include "ui/widgets/banner.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Says on every page that a connected agent will not call its hook, since the trail would only look quiet.
class HookNotice : public Banner {
    Q_OBJECT

public:
    explicit HookNotice(Workspace &workspace);

Q_SIGNALS:
    void detailsRequested();

private:
    void examine();

    Strings m_told;
    QTimer m_timer;
    JobQueue m_jobs;
};

} // namespace tw::ui
