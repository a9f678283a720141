#include "core/audit/entryeffects.h"

#include "core/audit/secrets/secrets.h"
#include "core/json/write.h"
#include "core/platform/emptydisk.h"
#include "core/policy/parts.h"

#include <set>

namespace tw {
namespace {

void keepWithinLimit(Effects &effects)
{
    std::set<EffectKind> kinds;
    std::size_t seen = 0;
    std::erase_if(effects, [&](const Effect &each) {
        return !kinds.insert(each.kind).second && ++seen > mostEffectsInRow;
    });
    for (Effect &effect : effects) {
        effect.path = shortened(effect.path, 1000);
        effect.host = shortened(effect.host, 255);
    }
}

} // namespace

json::Value effectsForRow(Effects effects, const json::Value &original,
                          const std::optional<JsonText> &scrubbed)
{
    keepWithinLimit(effects);
    if (!effects.empty() && scrubbed && contains(scrubbed->text, redactedMark)) {
        const std::string before = lowered(json::write(original));
        const std::string after = lowered(scrubbed->text);
        const auto isHidden = [&](const std::string &name) {
            return !contains(after, name) && contains(before, name);
        };
        for (Effect &effect : effects) {
            for (std::string *text : {&effect.path, &effect.host}) {
                if (std::ranges::any_of(effects::splitAt(lowered(*text), "/"), isHidden))
                    *text = redactedMark;
            }
        }
    }
    return toJson(effects);
}

Reading readingOf(const Entry &call)
{
    const EmptyDisk disk;
    const std::string cwd = call.cwd.value_or("");
    const json::Value input = valueOf(call.input);
    PathResolver resolver(disk, cwd);
    return readCall({call.function, input, cwd, useOf(tagsIn(call.targetTags).value_or(Strings()))},
                    *effects::Knowledge::builtIn(), resolver);
}

Effects effectsOf(const Entry &entry)
{
    if (entry.effects || entry.kind != Kind::Call)
        return effectsFromJson(valueOf(entry.effects));
    Effects effects = readingOf(entry).effects();
    keepWithinLimit(effects);
    return effects;
}

Strings valuesIn(const Effects &effects, std::string_view member)
{
    Strings values;
    for (const Effect &effect : effects) {
        const std::string_view value = member == "path"   ? effect.path
                                       : member == "host" ? effect.host
                                                          : nameOf(effect.kind);
        if (!value.empty())
            addOnce(values, std::string(value));
    }
    return values;
}

} // namespace tw
