#pragma once

#include <QObject>

#include <deque>
#include <functional>
#include <mutex>

namespace tw {

/// Runs functions from any thread, in order, in the event loop of the thread that it lives in.
/// A queued call would do the same, but through locks inside Qt that ThreadSanitizer cannot see.
class Mailbox : public QObject {
public:
    void post(std::function<void()> work);

private:
    void customEvent(QEvent *) override;

    std::mutex m_mutex;
    std::deque<std::function<void()>> m_waiting;
};

} // namespace tw
