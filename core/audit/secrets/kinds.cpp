#include "core/audit/secrets/kinds.h"

#include "core/audit/secrets/appearance.h"
#include "core/audit/secrets/formats.h"
#include "core/audit/secrets/search.h"
#include "core/audit/secrets/secrets.h"
#include "core/effects/effect.h"

namespace tw::secrets {
namespace {

/// The NAME of `NAME=value`, as a listing of the environment or an .env file has it.
std::string_view variableBefore(std::string_view before)
{
    before = before.substr(0, skipBackWhile(before, before.size(), isQuote));
    if (!before.ends_with('='))
        return {};
    before.remove_suffix(1);
    const std::string_view name = before.substr(skipBackWhile(before, before.size(), isIdentifierPart));
    return hasAny(name, isLower) ? "" : name;
}

std::string_view kindOf(std::string_view text, Span secret)
{
    if (const std::optional<std::string_view> provided = kindOfTokenAt(text, secret.start))
        return *provided;
    const std::string_view before = lastBytes(text.substr(0, secret.start), 100);
    if (contains(before, "PRIVATE KEY"))
        return privateKeyKind;
    if (appearanceOf(secret.in(text)) < Appearance::Mixed)
        return {};
    if (byteAt(text, secret.end) != '@' || !contains(before, "://"))
        return variableBefore(before);
    // A host without a dot is a container's or this machine's, with a password for development.
    const Span rest{secret.end + 1, skipWhile(text, secret.end + 1, isNamePart)};
    return contains(rest.in(text), ".") && !isLocalHost(rest.in(text)) ? addressPasswordKind : "";
}

} // namespace

void addKindsIn(std::string_view text, Strings &kinds)
{
    constexpr std::size_t mostKinds = 12;
    for (const Span secret : findInText(text)) {
        const std::string_view kind =
            secret.empty() || secret.in(text) == redactedMark ? "" : kindOf(text, secret);
        if (!kind.empty() && kinds.size() < mostKinds)
            addOnce(kinds, std::string(kind));
    }
}

} // namespace tw::secrets
