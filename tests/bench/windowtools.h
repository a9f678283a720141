#pragma once

#include "core/platform/textreader.h"
#include "tests/bench/bench.h"
#include "ui/shell/application.h"

#include <QApplication>
#include <QTimer>

namespace tw::bench {

inline std::unique_ptr<QApplication> offscreenApplication()
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    static int argc = 1;
    static std::array<char *, 1> argv{const_cast<char *>("toolwarden-bench")};
    auto application = std::make_unique<QApplication>(argc, argv.data());
    ui::prepareApplication();
    return application;
}

inline double peakMegabytes()
{
    const std::string status = must(readTextFile("/proc/self/status", 1 << 20));
    return std::stod(status.substr(status.find("VmHWM:") + 6)) / 1024;
}

/// The longest time for which the event loop did not turn.
class StallMeter {
public:
    StallMeter()
    {
        m_heartbeat.setTimerType(Qt::PreciseTimer);
        m_heartbeat.callOnTimeout([this] {
            m_longest = std::max(m_longest, millisecondsSince(std::exchange(m_lastBeat, Clock::now())));
        });
        m_heartbeat.start(2);
    }

    double longestMs() const { return m_longest; }

private:
    QTimer m_heartbeat;
    Clock::time_point m_lastBeat = Clock::now();
    double m_longest = 0;
};

} // namespace tw::bench
