#include "core/team/post.h"

#include "core/json/parse.h"

#include <re2/re2.h>

namespace tw::team {

Result<WebAddress> parseHubAddress(std::string_view url)
{
    TW_ASSIGN(WebAddress address, parseWebAddress(url));
    if (!address.secure && !RE2::FullMatch(address.host, R"(localhost|::1|127(\.\d+){3})"))
        return invalid("a hub that is not on this machine needs https://");
    return address;
}

Result<json::Value> askHub(const Post &post, const Request &request)
{
    Result<Reply> sent = post(request).within("the hub");
    if (!sent && !request.certificate && request.address.path.ends_with("/admin/calls")
        && contains(sent.error().message, "certificate"))
        sent.error().message += "; if `team init` made it, put its hash into $TOOLWARDEN_HUB_CERTIFICATE";
    TW_ASSIGN(const Reply reply, std::move(sent));
    Result<json::Value> body = json::parseStored(reply.body);
    if (reply.status == 200)
        return std::move(body).within("the hub's answer");
    const std::string cause(body.value_or(json::Value())["message"].text());
    const ErrorCode code = reply.status == 401 || reply.status == 403 ? ErrorCode::Forbidden
                           : reply.status >= 429                      ? ErrorCode::Unreachable
                                                                      : ErrorCode::Invalid;
    return fail(code, "the hub answered " + std::to_string(reply.status)
                          + (cause.empty() ? "" : ": " + shortened(cause, 500)));
}

} // namespace tw::team
