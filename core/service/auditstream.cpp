#include "core/service/auditstream.h"

#include "core/audit/entryformat.h"

using namespace std::chrono_literals;

namespace tw::service {
namespace {

constexpr std::int64_t maxStreams = 32;
constexpr std::size_t maxBatchBytes = 256 << 10;
constexpr std::int64_t maxBacklogBytes = 8 << 20;

struct StreamStart {
    Query query;
    RecordNumber last = 0;
};

Result<StreamStart> readStreamStart(Backend &backend, const http::Request &request)
{
    TW_ASSIGN(Query query, parseQuery(request.parameter("q").value_or("")).within("q"));
    TW_ASSIGN(const RecordNumber end, backend.trail().lastRecord());
    const std::string_view header = request.header("Last-Event-ID");
    const std::optional<std::string> given =
        header.empty() ? request.parameter("last_id") : std::string(header);
    const auto last = given ? parseInteger(*given) : end;
    if (!last || *last < 0 || *last > end)
        return invalid(quote(*given) + " is not the id of an event in this store");
    return StreamStart{std::move(query), *last};
}

} // namespace

void AuditStream::addRoute(Routes &routes, JobQueue &worker)
{
    const auto begin = [&worker](const ExchangePtr &exchange, Result<StreamStart> start) {
        http::Connection *connection = exchange->connection;
        if (!start || !connection)
            return exchange->reply(fail(start ? cancelled().value() : start.error()));
        if (connection->parent()->findChildren<AuditStream *>().size() >= maxStreams)
            return exchange->reply(http::errorResponse(
                503, "busy", "the service takes at most " + counted(maxStreams, "stream")));
        new AuditStream(*connection, worker, std::move(start->query), start->last);
    };
    routes.push_back(
        {"GET", "/api/v1/audit/stream", Access::Admin, [&worker, begin](const ExchangePtr &exchange) {
             worker.run([exchange](Backend &backend) { return readStreamStart(backend, exchange->request); },
                        std::bind_front(begin, exchange));
         }});
}

AuditStream::AuditStream(http::Connection &connection, JobQueue &worker, Query query, RecordNumber last)
    : QObject(&connection)
    , m_connection(connection)
    , m_worker(worker)
    , m_query(std::move(query))
    , m_last(last)
{
    connection.beginStream({{{{"Content-Type", "text/event-stream"}}}});
    // A client that loses the connection before the first event comes back with this id.
    connection.send("id: " + std::to_string(last) + "\n\n");
    m_sinceSent.start();
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &AuditStream::poll);
    poll();
}

Result<AuditStream::Batch> AuditStream::readBatch(Backend &backend, const Query &query, RecordNumber last)
{
    TrailBackend &search = backend.trail();
    Batch batch;
    TW_ASSIGN(const RecordNumber end, search.lastRecord());
    TW_ASSIGN(batch.upTo, search.eachChange(last, query, 1000, [&](RecordNumber record, const Entry &entry) {
        batch.events += "id: " + std::to_string(record) + "\ndata: " + toJsonLine(entry) + "\n\n";
        return batch.events.size() < maxBatchBytes;
    }));
    batch.reachedEnd = batch.upTo >= end;
    return batch;
}

void AuditStream::poll()
{
    if (m_connection.backlog() > maxBacklogBytes && m_isLive)
        return m_connection.drop();
    if (m_connection.backlog() > 0 && !m_isLive)
        return m_timer.start(5ms);
    m_worker.run(
        [query = m_query, last = m_last](Backend &backend) { return readBatch(backend, query, last); },
        [self = QPointer(this)](const Result<Batch> &batch) {
            if (self)
                self->deliver(batch);
        });
}

void AuditStream::deliver(const Result<Batch> &batch)
{
    if (!batch)
        return m_connection.drop();
    if (!batch->events.empty() || m_sinceSent.hasExpired(15'000)) {
        m_connection.send(batch->events.empty() ? ": still here\n\n" : batch->events);
        m_sinceSent.restart();
    }
    m_last = batch->upTo;
    m_isLive |= batch->reachedEnd;
    m_timer.start(batch->reachedEnd ? 50ms : 0ms);
}

} // namespace tw::service
