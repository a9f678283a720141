#pragma once

#include "core/base/sha256.h"
#include "core/base/timestamp.h"
#include "core/base/webaddress.h"
#include "core/json/value.h"

#include <functional>
#include <stop_token>

namespace tw::team {

struct Request {
    WebAddress address; ///< With the whole path.
    std::optional<Digest> certificate; ///< The one that the server must have, whoever has signed it.
    std::vector<std::pair<std::string, std::string>> headers;
    std::string body;
    Milliseconds timeout{60'000}; ///< For any progress.
    std::stop_token stop;
};

struct Reply {
    int status = 0;
    std::string body;
    std::string retryAfter;
};

/// Sends JSON and waits for the answer. It is passed in, since a hook's program has no network libraries.
using Post = std::function<Result<Reply>(const Request &)>;

/// HTTPS, or HTTP on loopback, since keys and rows go there.
Result<WebAddress> parseHubAddress(std::string_view url);
/// The body of a 200. Any other answer becomes an error with the hub's own words.
Result<json::Value> askHub(const Post &post, const Request &request);

} // namespace tw::team
