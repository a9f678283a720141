#pragma once

#include "ui/widgets/banner.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Says on every page that calls could not be recorded, and offers to add them to the trail.
class FallbackNotice : public Banner {
    Q_OBJECT

public:
    explicit FallbackNotice(Workspace &workspace);

private:
    void poll();
    void recover();

    Workspace &m_workspace;
    std::int64_t m_seenBytes = 0;
    QTimer m_pollTimer;
    JobQueue m_jobs;
};

} // namespace tw::ui
