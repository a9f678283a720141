#include "core/team/protocol.h"

#include "core/base/webaddress.h"
#include "core/effects/program.h"

namespace tw::team {

std::string Token::text() const
{
    return key + '.' + toHex(hubKey) + (certificate ? '.' + toHex(*certificate) : "");
}

Result<Token> Token::parse(std::string_view text)
{
    const Strings parts = effects::splitAt(trimmed(text), ".");
    const auto hubKey = parts.size() == 2 || parts.size() == 3 ? digestFromHex(parts[1]) : std::nullopt;
    const auto certificate = parts.size() == 3 ? digestFromHex(parts[2]) : std::nullopt;
    // The text is a secret, so no message repeats it.
    if (!hubKey || (parts.size() == 3 && !certificate) || percentEncoded(parts[0]) != parts[0])
        return invalid("that is not a whole token as `toolwarden team invite` prints it");
    return Token{parts[0], *hubKey, certificate};
}

} // namespace tw::team
