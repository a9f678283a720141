#pragma once

#include "core/audit/secrets/scanning.h"

#include <span>

// Secrets that are known by their own form, whatever they are called.

namespace tw::secrets {

struct TokenFormat {
    std::string_view prefixes; ///< Each has three bytes or more.
    std::size_t leastAfter; ///< Bytes after the prefix.
    std::string_view symbols; ///< What it may hold besides letters and digits.
    std::string_view kind; ///< Empty if there is nothing to rotate.
};

std::span<const TokenFormat> tokenFormats();

/// The token that starts here; empty if none does.
Span tokenAt(std::string_view text, std::size_t at);
std::optional<std::string_view> kindOfTokenAt(std::string_view text, std::size_t at);
/// At the `://` of an address: its password, or the token that is its user or ends a webhook's path.
void findInAddress(std::string_view text, std::size_t at, Spans &found);
/// At the `@` of `user:password@tcp(host)`.
Span passwordOfDataSource(std::string_view text, std::size_t at);
/// At the first colon of `host:port:database:user:password`.
Span passwordOfPgpassLine(std::string_view text, std::size_t at);
/// At the word "private" of a key's first line: the lines of its body. Returns how far it has read.
std::size_t findInKeyBlock(std::string_view text, std::size_t at, Spans &found);

} // namespace tw::secrets
