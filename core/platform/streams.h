#pragma once

#include "core/platform/file.h"

#include <functional>
#include <span>

namespace tw {

constexpr int standardInput = 0;
constexpr int standardOutput = 1;
constexpr int standardError = 2;

/// If a standard stream is closed, the next file to be opened would take its place and its output.
void occupyStandardStreams();
FileDescriptor duplicate(int descriptor);
bool isTerminal(int descriptor);
/// On a terminal, drops what has been typed but not read.
void discardTypedInput();
/// A line of standard input, read byte by byte so that later lines stay where they are; nothing at its end.
std::optional<std::string> readInputLine();

struct Readiness {
    enum class For { Reading, Writing, HangUp };

    int descriptor = -1; ///< A negative one is never ready.
    For wanted = For::Reading;
    bool isReady = false; ///< Also at the end of the stream.
    bool hasData = false;
};
/// Waits until one is ready, without limit for a negative time. False after the timeout or a signal.
bool waitForAny(std::span<Readiness> streams, Milliseconds timeout = Milliseconds(-1));

/// Cuts a stream into lines. A line past the limit is handed over in pieces instead.
class LineReader {
public:
    struct Handlers {
        std::function<void(std::string_view)> line;
        std::function<void(std::string_view, bool isFirst)> piece;
    };

    LineReader(FileDescriptor source, std::size_t limit, Handlers handlers)
        : m_source(std::move(source))
        , m_limit(limit)
        , m_handlers(std::move(handlers))
    {
    }

    int descriptor() const { return m_source.get(); }
    bool isOpen() const { return m_source.isOpen(); }
    bool isWithinOverlong() const { return m_isOverlong; }
    void close() { m_source.close(); }

    /// Returns whether it got anything.
    bool read();
    /// From now on, read() does not wait.
    void stopWaiting();

    /// A last line without its end would still be read by the other side.
    void finish()
    {
        close();
        if (!m_line.empty())
            m_handlers.line(std::exchange(m_line, {}));
    }

private:
    void take(std::string_view part)
    {
        m_line += part;
        if (m_isOverlong || m_line.size() > m_limit + 1)
            m_handlers.piece(std::exchange(m_line, {}), !std::exchange(m_isOverlong, !part.ends_with('\n')));
        else if (part.ends_with('\n'))
            m_handlers.line(std::exchange(m_line, {}));
    }

    FileDescriptor m_source;
    std::size_t m_limit;
    Handlers m_handlers;
    std::string m_chunk = std::string(65'536, '\0');
    std::string m_line;
    bool m_isOverlong = false;
};

/// Writes without ever blocking. The descriptor may be shared with other processes, so its mode is left
/// alone.
class BufferedWriter {
public:
    explicit BufferedWriter(FileDescriptor sink)
        : m_sink(std::move(sink))
    {
    }

    int descriptor() const { return unsent() > 0 ? m_sink.get() : -1; }
    std::size_t unsent() const { return m_bytes.size() - m_sent; }
    bool isOpen() const { return m_sink.isOpen(); }
    void close() { *this = BufferedWriter({}); }

    void send(std::string_view bytes)
    {
        if (isOpen())
            m_bytes += bytes;
        flush();
    }

    void flush();

private:
    FileDescriptor m_sink;
    std::string m_bytes;
    std::size_t m_sent = 0;
};

} // namespace tw
