#include "core/effects/effect.h"

namespace tw {
namespace {

struct EffectWords {
    std::string_view alone;
    std::string_view beforePath;
    std::string_view beforeHost = " on ";
};

constexpr std::array<EffectWords, EnumNames<EffectKind>::names.size()> effectWords{{
    {"reads files", "reads "},
    {"writes files", "writes "},
    {"deletes files", "deletes "},
    {"reveals a secret", "reveals the secrets in "},
    {"downloads", "downloads ", " from "},
    {"sends data", "sends ", " to "},
    {"runs downloaded code", "runs downloaded code in ", " from "},
    {"installs packages", "installs packages in "},
    {"discards uncommitted or unmerged work", "discards uncommitted changes in "},
    {"rewrites or deletes shared history", "rewrites the history of "},
    {"publishes, pushes or deploys", "publishes ", " to "},
    {"destroys stored data", "destroys the data in "},
    {"destroys cloud or cluster resources", "destroys "},
    {"changes disks, services, users or power", "changes "},
    {"does something that cannot be read", "does something that cannot be read to "},
}};

} // namespace

std::string_view wordsFor(EffectKind kind)
{
    return effectWords.at(std::size_t(kind)).alone;
}

std::string Effect::describe() const
{
    const EffectWords &words = effectWords.at(std::size_t(kind));
    std::string text =
        path.empty() ? std::string(words.alone) : std::string(words.beforePath) + shortened(path, 300);
    return host.empty() ? text : text.append(words.beforeHost).append(shortened(host, 300));
}

json::Array toJson(const Effects &effects)
{
    json::Array list;
    for (const Effect &effect : effects) {
        json::Object object{{"effect", nameOf(effect.kind)}};
        if (!effect.path.empty())
            object.push_back({"path", effect.path});
        if (!effect.host.empty())
            object.push_back({"host", effect.host});
        list.emplace_back(std::move(object));
    }
    return list;
}

Effects effectsFromJson(const json::Value &list)
{
    Effects effects;
    for (const json::Value &item : list.items()) {
        if (const std::optional<EffectKind> kind = storedEnum<EffectKind>(item["effect"].text()))
            effects.push_back({*kind, std::string(item["path"].text()), std::string(item["host"].text())});
    }
    return effects;
}

bool isLocalHost(std::string_view host)
{
    return isOneOf(host, {"localhost", "127.0.0.1", "::1", "0.0.0.0"}) || host.ends_with(".localhost");
}

std::string hostOf(std::string_view address)
{
    // QUrl refuses what shells, scp and curl accept, such as a variable in the path or no scheme.
    address = trimmed(address);
    if (const std::size_t scheme = address.find("://"); scheme < address.find_first_of("/\\?#@"))
        address.remove_prefix(scheme + 3);
    address = address.substr(0, address.find_first_of("/\\?#"));
    address.remove_prefix(address.rfind('@') + 1);
    address = address.starts_with('[') ? address.substr(1, address.find(']') - 1)
                                       : address.substr(0, address.find(':'));
    address.remove_suffix(address.ends_with('.') ? 1 : 0);
    return address.find_first_of("$` {") == std::string_view::npos ? lowered(address) : "";
}

} // namespace tw
