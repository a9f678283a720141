#pragma once

#include "core/backend/jobqueue.h"
#include "core/service/gateworker.h"
#include "core/service/route.h"

#include <QTimer>

namespace tw::service {

/// Who is making an agent's request.
struct Caller {
    std::string id;
    bool trusted = false; ///< There is no authentication, and the request may speak for anyone.

    bool mayActAs(std::string_view agent) const { return trusted || id == agent; }
};

http::Response notYours(std::string_view what);

/// Hands the routes' work to threads, so that the network's never waits for the store, and neither a
/// large call nor an admin's search holds up a decision.
class Dispatcher {
public:
    using Continuation = GateWorker::Continuation;
    using Handler = std::function<void(const ExchangePtr &)>;

    Dispatcher(const StoreFolder &folder, BackendPool &pool, bool noAuth);

    /// Runs `work` if the request's key is an agent's.
    using AgentWork = std::function<Result<Continuation>(Gate &, const Caller &, const ExchangePtr &)>;
    Handler forAgent(AgentWork work);

    /// The same, for work that needs no more than a reply.
    using AgentAnswer = std::function<Result<http::Response>(Gate &, const Caller &, const Exchange &)>;
    Handler answeringAgent(AgentAnswer answer);

    /// For work that may be waiting for a person. `settle` is tried now and then, on the same worker, until
    /// it says that the wait is over; it is told if the client has gone. `then` follows.
    template<class State>
    Continuation whenSettled(Gate &gate, const ExchangePtr &exchange, State state,
                             std::function<bool(Gate &, State &, bool withdraw)> settle,
                             std::function<Continuation(Gate &, const State &)> then, bool withdraw = false)
    {
        if (settle(gate, state, withdraw))
            return then(gate, state);
        return [=, this] {
            GateWorker &worker = gateFor(exchange->request.body.size());
            QTimer::singleShot(2 * Gate::answerPollInterval, &worker, [=, this, &worker] {
                worker.run([=, this, isGone = !exchange->connection](Gate &same) {
                    return whenSettled<State>(same, exchange, state, settle, then, isGone);
                });
            });
        };
    }
    Continuation whenSettled(Gate &gate, const ExchangePtr &exchange, Admission admission,
                             const CallSource &source,
                             std::function<Continuation(Gate &, const Admission &)> then);

    using AdminAnswer = std::function<Result<http::Response>(Backend &, const Exchange &)>;
    Handler editing(AdminAnswer answer) { return onWorker(m_editor, std::move(answer)); }
    Handler searching(AdminAnswer answer) { return onWorker(m_searcher, std::move(answer)); }

    /// The worker for a job that handles this many bytes.
    GateWorker &gateFor(std::size_t bytes);

private:
    static Handler onWorker(JobQueue &worker, AdminAnswer answer);

    const bool m_noAuth;
    GateWorker m_smallCalls;
    GateWorker m_largeCalls;
    JobQueue m_editor;
    JobQueue m_searcher;
};

/// A continuation that replies.
Dispatcher::Continuation replying(ExchangePtr exchange, Result<http::Response> response);

} // namespace tw::service
