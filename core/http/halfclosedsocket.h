#pragma once

#include "core/platform/streams.h"

#include <QTimer>

namespace tw::http {

/// The sending side of a connection whose client has closed its own. QTcpSocket closes both as soon as it
/// reads the end, so this writes to a copy of its descriptor.
class HalfClosedSocket : public QObject {
    Q_OBJECT

public:
    HalfClosedSocket(FileDescriptor socket, QObject *parent);

    void send(std::string_view bytes) { m_writer.send(bytes); }
    std::int64_t backlog() const { return std::int64_t(m_writer.unsent()); }
    void close();

Q_SIGNALS:
    /// Some of the backlog has gone out, or none is left.
    void progressed();
    /// The client has refused what was sent, so it had closed both sides.
    void lost();

private:
    void poll();

    const int m_descriptor;
    BufferedWriter m_writer;
    QTimer m_timer;
};

} // namespace tw::http
