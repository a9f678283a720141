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

/// Every name that is worth a look holds one of these, ignoring case. Each has three bytes or more.
constexpr std::string_view nameCues[] = {
    "pass",   "pwd",        "psk",   "_pw",    "tpw",        "dpw",       "token",       "secret",
    "key",    "credential", "creds", "auth",   "cookie",     "signature", "sig=",        "session",
    "sessid", "sid=",       "jwt",   "bearer", "hmac",       "salt",      "pepper",      "_pat=",
    "_pat:",  "_pin",       "code=", "otp=",   "identified", "login(",    "tconnection("};

/// `dbPassword` and `DB_PASSWORD` are both `db` and `password`. Digits separate words and are dropped.
Strings wordsOfName(std::string_view name);

/// In capitals, as environment variables are.
bool isVariableName(std::string_view name);

} // namespace tw::secrets
