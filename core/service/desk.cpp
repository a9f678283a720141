#include "core/service/desk.h"

namespace tw::service {
namespace {

std::string_view keyOf(const http::Request &request)
{
    if (const std::string_view key = request.header("X-API-Key"); !key.empty())
        return key;
    const std::string_view credentials = request.header("Authorization");
    return lowered(credentials.substr(0, 7)) == "bearer " ? trimmed(credentials.substr(7)) : "";
}

tl::expected<Caller, http::Response> identify(Gate &gate, const http::Request &request, bool noAuth)
{
    if (noAuth) {
        for (const std::string_view header : {"X-Caller-Agent-ID", "X-Agent-Node-ID"}) {
            if (!request.header(header).empty())
                return Caller{std::string(request.header(header)), true};
        }
    }
    const std::string_view key = keyOf(request);
    const Result<const Decider *> decider = key.empty() ? nullptr : gate.decider();
    const Agent *agent = decider && *decider ? (*decider)->agentWithKey(key) : nullptr;
    if (agent || noAuth)
        return Caller{agent ? agent->id : "", noAuth};
    if (!decider)
        return tl::unexpected(http::errorResponse(503, "store_unavailable",
                                                  "the key cannot be checked: " + decider.error().message));

    http::Response refusal = http::errorResponse(
        401, "unauthorized", key.empty() ? "an agent's key is required" : "this key is no agent's",
        {{"help",
          "Make one with `toolwarden agent key ID`, and send it as X-API-Key or as a Bearer token."}});
    refusal.headers.push_back({"WWW-Authenticate", "Bearer"});
    return tl::unexpected(std::move(refusal));
}

} // namespace

http::Response notYours(std::string_view what)
{
    return http::errorResponse(403, "forbidden", std::string(what) + " belongs to another agent");
}

Desk::Sequel replying(ExchangePtr exchange, Result<http::Response> response)
{
    return [exchange = std::move(exchange), response = std::move(response)] { exchange->reply(response); };
}

Desk::Desk(const StoreFolder &folder, bool noAuth)
    : m_noAuth(noAuth)
    , m_smallCalls(folder, GateWorker::Commits::Shared)
    , m_largeCalls(folder, GateWorker::Commits::Separate)
    , m_editor(folder)
    , m_searcher(folder, QThread::LowPriority)
{
}

GateWorker &Desk::gateFor(std::size_t bytes)
{
    return bytes > 32'768 ? m_largeCalls : m_smallCalls;
}

Desk::Handler Desk::forAgent(AgentWork work)
{
    return [this, shared = std::make_shared<const AgentWork>(std::move(work))](const ExchangePtr &exchange) {
        gateFor(exchange->request.body.size()).run([noAuth = m_noAuth, shared, exchange](Gate &gate) {
            const auto caller = identify(gate, exchange->request, noAuth);
            if (!caller)
                return replying(exchange, caller.error());
            Result<Sequel> sequel = (*shared)(gate, *caller, exchange);
            return sequel ? std::move(*sequel) : replying(exchange, fail(sequel.error()));
        });
    };
}

Desk::Handler Desk::answeringAgent(AgentAnswer answer)
{
    return forAgent(
        [answer = std::move(answer)](Gate &gate, const Caller &caller, const ExchangePtr &exchange) {
            return replying(exchange, answer(gate, caller, *exchange));
        });
}

Desk::Sequel Desk::whenSettled(Gate &gate, const ExchangePtr &exchange, Admission admission,
                               const Passage &passage, std::function<Sequel(Gate &, const Admission &)> then)
{
    if (!admission.deadline)
        return then(gate, admission);
    const auto settle = [passage](Gate &same, Admission &waiting, bool withdraw) {
        same.settle(waiting, passage, withdraw);
        return !waiting.deadline;
    };
    return whenSettled<Admission>(gate, exchange, std::move(admission), settle, std::move(then));
}

Desk::Handler Desk::onWorker(StoreWorker &worker, StoreAnswer answer)
{
    return [&worker, answer = std::move(answer)](const ExchangePtr &exchange) {
        worker.run([answer, exchange](Store &store) { return answer(store, *exchange); },
                   [exchange](const Result<http::Response> &response) { exchange->reply(response); });
    };
}

} // namespace tw::service
