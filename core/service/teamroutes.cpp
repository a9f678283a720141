#include "core/service/teamroutes.h"

#include "core/backend/hubcodec.h"
#include "core/json/parse.h"

namespace tw::service {
namespace {

constexpr int machineThreads = 3;
constexpr int adminThreads = 8;

} // namespace

TeamRoutes::TeamRoutes(const BackendPool::Opener &open)
    : m_machinePool(open)
    , m_adminPool(open)
    , m_adminOverflow(m_adminPool)
{
    for (int i = 0; i < machineThreads; ++i)
        m_machineQueues.emplace_back(m_machinePool);
    for (int i = 0; i < adminThreads; ++i)
        m_adminQueues.emplace_back(m_adminPool);
}

void TeamRoutes::addTo(Routes &routes)
{
    for (const std::string_view name : EnumNames<team::MachineRoute>::names)
        routes.push_back(
            {"POST", "/api/v1/team/" + std::string(name), Access::Machine,
             std::bind_front(&TeamRoutes::answerMachine, this, *storedEnum<team::MachineRoute>(name))});
    routes.push_back(
        {"POST", "/api/v1/admin/calls", Access::Admin, std::bind_front(&TeamRoutes::answerAdmin, this)});
}

/// A machine has one request under way at a time, and requests are taken in order, so each gets its turn.
void TeamRoutes::answerMachine(team::MachineRoute route, const ExchangePtr &exchange)
{
    const std::string key(exchange->request.header("X-API-Key"));
    const std::string busyKey = route == team::MachineRoute::Sync ? key : "";
    if (!busyKey.empty() && !m_busyKeys.insert(busyKey).second)
        return exchange->reply(
            http::errorResponse(429, "busy", "this machine has a request under way already"));
    m_machineQueues.splice(m_machineQueues.end(), m_machineQueues, m_machineQueues.begin());
    m_machineQueues.back().run(
        [route, key, exchange](Backend &backend) -> Result<http::Response> {
            TW_ASSIGN(const team::HubReply reply,
                      backend.team().answerMachine(route, key, exchange->request.body));
            return http::jsonResponse(200, json::encode(reply));
        },
        [this, busyKey, exchange](const Result<http::Response> &response) {
            m_busyKeys.erase(busyKey);
            exchange->reply(response);
        });
}

void TeamRoutes::answerAdmin(const ExchangePtr &exchange)
{
    const auto idle = std::ranges::find_if_not(m_adminQueues, &JobQueue::isBusy);
    // An admin who has gone on to another search closes the connection, which stops a job that has a queue to
    // itself.
    const QMetaObject::Connection stopping =
        idle == m_adminQueues.end()
            ? QMetaObject::Connection()
            : connect(exchange->connection, &QObject::destroyed, &*idle, &JobQueue::cancel);
    (idle == m_adminQueues.end() ? m_adminOverflow : *idle)
        .run(
            [exchange](Backend &backend) -> Result<http::Response> {
                TW_ASSIGN(const json::Value request,
                          json::parseStored(exchange->request.body).within("the body"));
                return http::jsonResponse(200, answerAdminCall(backend, request));
            },
            [exchange, stopping](const Result<http::Response> &response) {
                disconnect(stopping);
                exchange->reply(response);
            });
}

} // namespace tw::service
