#pragma once

#include "core/audit/secrets/scanning.h"

namespace tw::secrets {

/// How sure a name makes us that its value is a secret.
enum class Certainty {
    None,
    InRequest, ///< `key` and `sig` mean a secret only in a URL's query or a program's options.
    Possible, ///< `token_for_ci` only mentions one.
    Likely, ///< A `token` may also be a parser's.
    Sure,
};

Certainty certaintyOf(std::string_view name);

/// Every name that has any certainty holds the first three bytes of one of these, ignoring case.
constexpr std::string_view nameCues = "pass pwd psk _pw token secret key credential auth cookie signature "
                                      "session sid jwt bearer hmac salt pepper _pat _pin code otp identified";

/// `dbPassword` and `DB_PASSWORD` are both `db` and `password`. Digits separate words and are dropped.
Strings wordsOfName(std::string_view name);

/// In capitals, as environment variables are.
bool isVariableName(std::string_view name);

} // namespace tw::secrets
