#pragma once

#include "core/service/gateworker.h"
#include "core/service/route.h"
#include "core/store/ledger.h"
#include "core/store/storeworker.h"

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
class Desk {
public:
    using Sequel = GateWorker::Sequel;
    using Handler = std::function<void(const ExchangePtr &)>;

    Desk(const StoreFolder &folder, bool noAuth);

    static Actor admin() { return {"admin", "api"}; }

    /// Runs `work` if the request's key is an agent's.
    using AgentWork = std::function<Result<Sequel>(Gate &, const Caller &, const ExchangePtr &)>;
    Handler forAgent(AgentWork work);

    /// The same, for work that needs no more than a reply.
    using AgentAnswer = std::function<Result<http::Response>(Gate &, const Caller &, const Exchange &)>;
    Handler answeringAgent(AgentAnswer answer);

    using StoreAnswer = std::function<Result<http::Response>(Store &, const Exchange &)>;
    Handler editing(StoreAnswer answer) { return onWorker(m_editor, std::move(answer)); }
    Handler searching(StoreAnswer answer) { return onWorker(m_searcher, std::move(answer)); }

    /// The worker for a job that handles this many bytes.
    GateWorker &gateFor(std::size_t bytes);

private:
    static Handler onWorker(StoreWorker &worker, StoreAnswer answer);

    const bool m_noAuth;
    GateWorker m_smallCalls;
    GateWorker m_largeCalls;
    StoreWorker m_editor;
    StoreWorker m_searcher;
};

/// A sequel that replies.
Desk::Sequel replying(ExchangePtr exchange, Result<http::Response> response);

} // namespace tw::service
