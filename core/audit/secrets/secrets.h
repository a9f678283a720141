#pragma once

#include "core/base/strings.h"

#include <span>

namespace tw {

constexpr std::string_view redactedMark = "[REDACTED]";

enum class Syntax { Text, Shell };

/// The text with a mark in place of each secret value, or nothing if it has none. Thread-safe, idempotent,
/// and linear in the text.
///
/// With Syntax::Shell a mark stays inside one word, or one line of a here-document or comment. It never
/// covers an operator, a command substitution, a redirection's file, a word in command position or a value
/// that reads as a path, and the same holds inside the script that a shell, ssh or eval is given.
std::optional<std::string> withoutSecrets(std::string_view text, Syntax syntax);

/// Whether a JSON key, variable, header or option of this name holds a secret.
bool isSecretName(std::string_view name);

/// The same number of words, without the secrets that are known by the words before them, such as the one
/// after `--token`. Nothing if there are none.
std::optional<Strings> argvWithoutSecrets(std::span<const std::string_view> words);

} // namespace tw
