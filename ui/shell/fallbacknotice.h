#pragma once

#include "core/store/fallbacklog.h"
#include "ui/session/session.h"
#include "ui/widgets/banner.h"

namespace tw::ui {

/// Says on every page that calls could not be recorded, and offers to add them to the trail.
class FallbackNotice : public Banner {
    Q_OBJECT

public:
    explicit FallbackNotice(Session &session);

private:
    void poll();
    void recover();

    Session &m_session;
    FallbackLog m_log;
    std::int64_t m_seenBytes = 0;
    QTimer m_pollTimer;
    StoreWorker m_worker;
};

} // namespace tw::ui
