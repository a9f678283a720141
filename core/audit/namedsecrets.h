#pragma once

#include <array>
#include <string>
#include <string_view>

// Secrets that are known by the name that they are given.

namespace tw {

constexpr std::string_view redactedMark = "[REDACTED]";

/// Every secret name holds one of these, ignoring case.
constexpr std::array<std::string_view, 8> secretNameCues{"token",      "secret", "pass", "key",
                                                         "credential", "pwd",    "auth", "cookie"};

/// Whether a JSON key, variable, header or option of this name holds a secret.
bool isSecretName(std::string_view name);

/// `$TOKEN`, `${token}` and `$(cat file)` say where a secret is, not what it is.
bool isVariableReference(std::string_view value);

/// Hides the values that shell, config files, headers and source code give to secret names.
/// It takes time linear in the text.
void redactNamedSecrets(std::string &text);

} // namespace tw
