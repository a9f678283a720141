#include "core/service/service.h"

#include "core/http/post.h"
#include "core/service/auditstream.h"
#include "core/service/routes.h"
#include "core/store/state/servicelist.h"

#include <QNetworkProxy>

using namespace std::chrono_literals;

namespace tw::service {
namespace {

BackendPool::Opener openerFor(const StoreFolder &folder)
{
    return [folder] { return openLocalBackend(folder, {"admin", "api"}); };
}

void answerHealth(const ExchangePtr &exchange)
{
    exchange->reply(http::jsonResponse(
        200,
        json::Object{{"status", "healthy"}, {"service", "toolwarden"}, {"version", TOOLWARDEN_VERSION}}));
}

/// AgentField's SDKs take a 404 from memory for a key that is not set, and raise on any other failure.
std::optional<http::Response> refuseUnserved(std::string_view path)
{
    const bool isMemory = path.starts_with("/api/v1/memory/");
    if (!isMemory && !matchesWildcard("/api/*v1/executions/note", path)
        && !matchesWildcard("/api/*v1/executions/*/notes", path))
        return std::nullopt;
    const std::string part = isMemory ? "memory" : "notes";
    return http::errorResponse(
        404, "not_served", "Toolwarden decides and forwards calls, and does not serve AgentField's " + part);
}

} // namespace

Result<std::unique_ptr<Service>> Service::start(const StoreFolder &folder, const Options &options)
{
    const std::string address = options.address.toString().toStdString();
    if (!options.address.isLoopback() && options.noAuth)
        return invalid("--no-auth works only on loopback, not on " + address);
    if (!options.address.isLoopback() && !options.tls)
        return invalid("listening on " + address + " needs TLS; give --cert and --key");

    TW_ASSIGN(Store store, Store::open(folder));
    TW_TRY(options.database.empty() ? Result<>() : useHubDatabase(store, options.database));
    TW_ASSIGN(const std::string token, adminTokenOf(folder));
    TW_ASSIGN(Presence presence, Presence::open(folder.presenceFile()));
    TW_ASSIGN(const Presence::Owner owner, presence.claim());
    std::unique_ptr<Service> self(new Service(
        folder, options, options.noAuth ? std::nullopt : std::optional(token), std::move(presence)));
    self->m_server.setProxy(QNetworkProxy::NoProxy);
    if (!self->m_server.listen(options.address, options.port))
        return fail(ErrorCode::Storage, "cannot listen on " + address + " port "
                                            + std::to_string(options.port) + ": "
                                            + self->m_server.errorString().toStdString());

    TW_TRY(ServiceList(store).announce({owner, self->url(), options.noAuth}));
    connect(&self->m_watcher, &Watcher::servicesChanged, self.get(), [service = self.get(), owner] {
        const auto &all = service->m_watcher.services();
        if (std::ranges::any_of(
                all, [&](const RunningService &each) { return each.owner == owner && each.stopping; }))
            Q_EMIT service->stopRequested();
    });
    return self;
}

Service::Service(const StoreFolder &folder, const Options &options,
                 const std::optional<std::string> &adminToken, Presence presence)
    : m_secure(options.tls)
    , m_presence(std::move(presence))
    , m_authenticator(options.address, options.tls ? options.tls->localCertificate() : QSslCertificate(),
                      adminToken)
    , m_server(options.limits, options.tls, std::bind_front(&Service::dispatch, this))
    , m_pool(openerFor(folder))
    , m_dispatcher(folder, m_pool, options.noAuth)
    , m_gateway(m_dispatcher, options.targetTimeout)
    , m_streamReader(m_pool)
    , m_watcher(m_pool, 200ms)
    , m_team(openerFor(folder))
    , m_sync(m_pool, http::post)
{
    addCheckRoutes(m_routes, m_dispatcher);
    m_gateway.addRoutes(m_routes);
    addNodeRoutes(m_routes, m_dispatcher);
    addPolicyRoutes(m_routes, m_dispatcher);
    addAgentRoutes(m_routes, m_dispatcher);
    addAuditRoutes(m_routes, m_dispatcher);
    m_team.addTo(m_routes);
    AuditStream::addRoute(m_routes, m_streamReader);
    for (const char *path : {"/api/v1/health", "/health"})
        m_routes.push_back({"GET", path, Access::Anyone, answerHealth});
}

std::string Service::url() const
{
    return WebAddress{m_secure, m_server.serverAddress().toString().toStdString(), m_server.serverPort()}
        .toString();
}

void Service::dispatch(http::Request request, http::Connection &connection) const
{
    if (const auto refusal = m_authenticator.refuseForeign(request))
        return connection.refuse(*refusal);

    Strings methods;
    for (const Route &route : m_routes) {
        std::optional<std::string> parameter = route.match(request.path());
        if (!parameter)
            continue;
        if (route.method != request.method) {
            methods.push_back(route.method);
            continue;
        }
        if (const auto refusal =
                route.access == Access::Admin ? m_authenticator.refuseUnlessAdmin(request) : std::nullopt)
            return connection.respond(*refusal);
        return route.handle(std::make_shared<const Exchange>(
            Exchange{std::move(request), route, std::move(*parameter), &connection}));
    }

    if (const auto refusal = refuseUnserved(request.path()))
        return connection.respond(*refusal);
    if (methods.empty())
        return connection.respond(
            http::errorResponse(404, "not_found", "there is no route " + quote(request.path())));
    http::Response refusal =
        http::errorResponse(405, "method_not_allowed", "this route takes " + joined(methods, ", "));
    refusal.headers.push_back({"Allow", joined(methods, ", ")});
    connection.respond(refusal);
}

} // namespace tw::service
