#pragma once

#include "core/backend/autosync.h"
#include "core/backend/watcher.h"
#include "core/http/server.h"
#include "core/service/authenticator.h"
#include "core/service/gateway.h"
#include "core/service/teamroutes.h"

namespace tw::service {

struct Options {
    QHostAddress address = QHostAddress::LocalHost;
    std::uint16_t port = 8080; ///< 0 takes any that is free.
    bool noAuth = false;
    std::optional<QSslConfiguration> tls;
    Milliseconds targetTimeout{60'000};
    http::Limits limits;
    std::string database; ///< For a hub on PostgreSQL. The store remembers it.
};

/// The HTTP service on one store. It runs on the event loop of the thread that starts it.
class Service : public QObject {
    Q_OBJECT

public:
    static Result<std::unique_ptr<Service>> start(const StoreFolder &folder, const Options &options);

    std::string url() const;
    const Routes &routes() const { return m_routes; }

Q_SIGNALS:
    /// By a window on the same store.
    void stopRequested();

private:
    Service(const StoreFolder &folder, const Options &options, const std::optional<std::string> &adminToken,
            Presence presence);

    void dispatch(http::Request request, http::Connection &connection) const;

    const bool m_secure;
    const Presence m_presence;
    const Authenticator m_authenticator;
    Routes m_routes;
    http::Server m_server;
    // The workers' jobs use the routes, so these are destroyed first.
    BackendPool m_pool;
    Dispatcher m_dispatcher;
    Gateway m_gateway;
    JobQueue m_streamReader;
    Watcher m_watcher;
    TeamRoutes m_team;
    AutoSync m_sync;
};

} // namespace tw::service
