#pragma once

#include "core/base/strings.h"

namespace tw::secrets {

// The kinds that no provider's format names.
constexpr std::string_view privateKeyKind = "private key";
constexpr std::string_view addressPasswordKind = "password in an address";
constexpr std::string_view webTokenKind = "JSON web token";

/// Adds what sort of secrets the text holds, never their values: "GitHub token", or the name of a variable.
/// Redaction also hides what only might be a secret, such as a password in a test; this leaves those out.
void addKindsIn(std::string_view text, Strings &kinds);

} // namespace tw::secrets
