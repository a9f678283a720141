#pragma once

#include "core/http/connection.h"

#include <QPointer>

namespace tw::service {

struct Route;

/// One request on its way to an answer. Any thread may read it, but only the network's may reply.
struct Exchange {
    http::Request request;
    const Route &route;
    std::string parameter; ///< What stood for the route's `{...}`.
    QPointer<http::Connection> connection;

    /// The body as JSON. An empty one is an empty object.
    Result<json::Value> json() const;
    /// A failure is answered with the status of its kind, and the route's code for it.
    void reply(const Result<http::Response> &response) const;
};

using ExchangePtr = std::shared_ptr<const Exchange>;

/// An agent's key is checked by the Dispatcher, on the thread that knows the rules, and a machine's by its
/// hub.
enum class Access { Anyone, Agent, Admin, Machine };

struct Route {
    std::string method;
    std::string path; ///< At most one segment is a `{name}`.
    Access access;
    std::function<void(const ExchangePtr &)> handle;
    std::string failureCode = "store_failed";
    std::string conflictCode = failureCode;

    /// The decoded parameter, which may be empty, if the path is this route's.
    std::optional<std::string> match(std::string_view requested) const;
};

using Routes = std::vector<Route>;

} // namespace tw::service
