#pragma once

#include "core/audit/secrets/scanning.h"

namespace tw::secrets {

/// How much a value, taken alone, looks like a secret.
enum class Appearance {
    Harmless, ///< A reference, placeholder, path, pattern, keyword or version.
    Prose, ///< `Enter your password`
    Identifier, ///< `config.api_key`
    Word, ///< `swordfish`, or a few such words.
    Mixed, ///< `hunter2`
    Random, ///< Long, and not made of words.
    Unreachable, ///< As a requirement, one that no value meets.
};

/// It reads only the start of a long value.
Appearance appearanceOf(std::string_view value);

/// `$TOKEN`, `{{ token }}` and `<token>` stand for a secret without being it.
bool isReference(std::string_view value);
bool readsAsPath(std::string_view value);

} // namespace tw::secrets
