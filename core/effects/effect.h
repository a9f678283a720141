#pragma once

#include "core/base/enumnames.h"
#include "core/json/value.h"

#include <span>

#include <tuple>

namespace tw {

enum class EffectKind {
    FileRead,
    FileWrite,
    FileDelete,
    SecretRead,
    NetFetch,
    NetSend,
    CodeRemote,
    PackageInstall,
    GitDiscard,
    GitRewrite,
    Publish,
    DataDestroy,
    InfraDestroy,
    SystemChange,
    Unknown,
};

template<>
struct EnumNames<EffectKind> {
    static constexpr std::array<std::string_view, 15> names{
        "file.read", "file.write",   "file.delete",     "secret.read",   "net.fetch",
        "net.send",  "code.remote",  "package.install", "git.discard",   "git.rewrite",
        "publish",   "data.destroy", "infra.destroy",   "system.change", "unknown"};
};

/// What a call with that effect does: "deletes files".
std::string_view wordsFor(EffectKind kind);

/// One thing that a call does. A path or a host that is not known is empty.
struct Effect {
    EffectKind kind = EffectKind::Unknown;
    std::string path; ///< One that is relative starts in an unknown folder.
    std::string host;

    /// "deletes /srv/app", "sends /tmp/log to example.com"
    std::string describe() const;

    bool operator==(const Effect &) const = default;
    auto operator<=>(const Effect &other) const
    {
        return std::tie(kind, path, host) <=> std::tie(other.kind, other.path, other.host);
    }
};

using Effects = std::vector<Effect>;

json::Array toJson(const Effects &effects);
/// Passes over effects of kinds that only a later release knows.
Effects effectsFromJson(const json::Value &list);

/// Of a URL or of `user@host:path`: in lower case, without user or port. Empty if it has none.
std::string hostOf(std::string_view address);
bool isLocalHost(std::string_view host);

} // namespace tw
