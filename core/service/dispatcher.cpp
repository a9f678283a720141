#include "core/service/dispatcher.h"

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

Dispatcher::Continuation replying(ExchangePtr exchange, Result<http::Response> response)
{
    return [exchange = std::move(exchange), response = std::move(response)] { exchange->reply(response); };
}

Dispatcher::Dispatcher(const StoreFolder &folder, BackendPool &pool, bool noAuth)
    : m_noAuth(noAuth)
    , m_smallCalls(folder, GateWorker::Commits::Shared)
    , m_largeCalls(folder, GateWorker::Commits::Separate)
    , m_editor(pool)
    , m_searcher(pool)
{
}

GateWorker &Dispatcher::gateFor(std::size_t bytes)
{
    return bytes > 32'768 ? m_largeCalls : m_smallCalls;
}

Dispatcher::Handler Dispatcher::forAgent(AgentWork work)
{
    return [this, shared = std::make_shared<const AgentWork>(std::move(work))](const ExchangePtr &exchange) {
        gateFor(exchange->request.body.size()).run([noAuth = m_noAuth, shared, exchange](Gate &gate) {
            const auto caller = identify(gate, exchange->request, noAuth);
            if (!caller)
                return replying(exchange, caller.error());
            Result<Continuation> continuation = (*shared)(gate, *caller, exchange);
            return continuation ? std::move(*continuation) : replying(exchange, fail(continuation.error()));
        });
    };
}

Dispatcher::Handler Dispatcher::answeringAgent(AgentAnswer answer)
{
    return forAgent(
        [answer = std::move(answer)](Gate &gate, const Caller &caller, const ExchangePtr &exchange) {
            return replying(exchange, answer(gate, caller, *exchange));
        });
}

Dispatcher::Continuation Dispatcher::whenSettled(Gate &gate, const ExchangePtr &exchange, Admission admission,
                                                 const CallSource &source,
                                                 std::function<Continuation(Gate &, const Admission &)> then)
{
    if (!admission.deadline)
        return then(gate, admission);
    const auto settle = [source](Gate &same, Admission &waiting, bool withdraw) {
        same.settle(waiting, source, withdraw);
        return !waiting.deadline;
    };
    return whenSettled<Admission>(gate, exchange, std::move(admission), settle, std::move(then));
}

Dispatcher::Handler Dispatcher::onWorker(JobQueue &worker, AdminAnswer answer)
{
    return [&worker, answer = std::move(answer)](const ExchangePtr &exchange) {
        worker.run([answer, exchange](Backend &backend) { return answer(backend, *exchange); },
                   [exchange](const Result<http::Response> &response) { exchange->reply(response); });
    };
}

} // namespace tw::service
