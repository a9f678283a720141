#pragma once

#include "core/audit/query.h"
#include "core/backend/jobqueue.h"
#include "core/service/route.h"

#include <QElapsedTimer>
#include <QTimer>

namespace tw::service {

/// The live tail for one client, as server-sent events. An event's id is the number of the row's latest
/// record, so a client that comes back with it misses nothing. It lives as long as its connection.
class AuditStream : public QObject {
    Q_OBJECT

public:
    /// All streams read the store through `worker`.
    static void addRoute(Routes &routes, JobQueue &worker);

private:
    struct Batch {
        std::string events;
        RecordNumber upTo = 0;
        bool reachedEnd = false;
    };

    AuditStream(http::Connection &connection, JobQueue &worker, Query query, RecordNumber last);

    static Result<Batch> readBatch(Backend &backend, const Query &query, RecordNumber last);
    void poll();
    void deliver(const Result<Batch> &batch);

    http::Connection &m_connection;
    JobQueue &m_worker;
    Query m_query;
    RecordNumber m_last;
    bool m_isLive = false; ///< Until then it is catching up, at the client's own pace.
    QTimer m_timer;
    QElapsedTimer m_sinceSent;
};

} // namespace tw::service
