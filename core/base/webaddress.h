#pragma once

#include "core/base/result.h"

#include <cstdint>

namespace tw {

/// The base URL of an HTTP server, to which paths are appended.
struct WebAddress {
    bool secure = false;
    std::string host; ///< In ASCII, and without brackets.
    std::uint16_t port = 0;
    std::string path; ///< Encoded, without a slash at the end.

    /// As a Host header has it.
    std::string authority() const;
    std::string toString() const { return (secure ? "https://" : "http://") + authority() + path; }
};

/// Refuses a password, which would be stored, and a query, behind which an appended path would vanish.
Result<WebAddress> parseWebAddress(std::string_view url);

/// Safe as one segment of a path, and in a header.
std::string percentEncoded(std::string_view text);
std::string percentDecoded(std::string_view text);

} // namespace tw
