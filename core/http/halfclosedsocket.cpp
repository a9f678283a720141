#include "core/http/halfclosedsocket.h"

namespace tw::http {

HalfClosedSocket::HalfClosedSocket(FileDescriptor socket, QObject *parent)
    : QObject(parent)
    , m_descriptor(socket.get())
    , m_writer(std::move(socket))
{
    // A QSocketNotifier would report the end of input over and over.
    connect(&m_timer, &QTimer::timeout, this, &HalfClosedSocket::poll);
    m_timer.start(Milliseconds(10));
}

void HalfClosedSocket::close()
{
    m_timer.stop();
    m_writer.close();
}

void HalfClosedSocket::poll()
{
    Readiness hangUp{m_descriptor, Readiness::For::HangUp};
    if (!m_writer.isOpen() || waitForAny({&hangUp, 1}, Milliseconds(0))) {
        Q_EMIT lost();
        return;
    }
    const std::int64_t before = backlog();
    m_writer.flush();
    if (backlog() == 0 || backlog() < before)
        Q_EMIT progressed();
}

} // namespace tw::http
