#include "core/service/route.h"

#include "core/base/webaddress.h"
#include "core/json/parse.h"

namespace tw::service {
namespace {

http::Response responseTo(const Error &error, const Route &route)
{
    switch (error.code) {
    case ErrorCode::Invalid:
    case ErrorCode::TooLarge: // in depth; a body that is too long never reaches a route
        return http::errorResponse(400, "invalid_request", error.message);
    case ErrorCode::Forbidden:
        return http::errorResponse(403, "forbidden", error.message);
    case ErrorCode::Unreachable:
        return http::errorResponse(503, "store_unavailable", error.message);
    case ErrorCode::NotFound:
        return http::errorResponse(404, "not_found", error.message);
    case ErrorCode::Conflict:
        return http::errorResponse(409, route.conflictCode, error.message);
    default:
        return http::errorResponse(500, route.failureCode, error.message);
    }
}

} // namespace

Result<json::Value> Exchange::json() const
{
    if (request.body.empty())
        return json::Object();
    TW_ASSIGN(json::Value body, json::parse(request.body).within("the body"));
    if (!body.isObject())
        return invalid("the body must be a JSON object, not " + std::string(body.typeName()));
    return body;
}

void Exchange::reply(const Result<http::Response> &response) const
{
    if (connection && response)
        connection->respond(*response);
    else if (connection)
        connection->respond(responseTo(response.error(), route));
}

std::optional<std::string> Route::match(std::string_view requested) const
{
    const std::string_view pattern = path;
    const std::size_t open = pattern.find('{');
    if (open == std::string_view::npos)
        return requested == pattern ? std::optional(std::string()) : std::nullopt;

    const std::string_view after = pattern.substr(pattern.find('}') + 1);
    if (requested.size() <= open + after.size() || !requested.starts_with(pattern.substr(0, open))
        || !requested.ends_with(after))
        return std::nullopt;
    const std::string_view segment = requested.substr(open, requested.size() - open - after.size());
    return segment.find('/') == std::string_view::npos ? std::optional(percentDecoded(segment))
                                                       : std::nullopt;
}

} // namespace tw::service
