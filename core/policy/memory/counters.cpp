#include "core/policy/memory/counters.h"

#include "core/json/write.h"
#include "core/policy/conditions/argument.h"
#include "core/policy/patternindex.h"

#include <set>

#include <xxhash.h>

namespace tw {
namespace {

/// Of 53 bits, which JSON holds exactly.
std::int64_t shortHash(std::string_view text, std::int64_t seed = 0)
{
    return std::int64_t(XXH3_64bits_withSeed(text.data(), text.size(), std::uint64_t(seed)) >> 11);
}

std::int64_t digestOfValue(const json::Value &value, std::int64_t seed, std::string_view ignoredKey = {})
{
    if (value.isString())
        return shortHash(value.text(), seed);
    if (value.isNumber())
        return shortHash(value.number()->canonical().text, seed + 1);
    std::int64_t digest = shortHash(value.isArray()    ? "["
                                    : value.isObject() ? "{"
                                                       : json::write(value),
                                    seed + 2);
    for (const json::Value &item : value.items())
        digest = digestOfValue(item, digest);
    std::int64_t members = 0;
    for (const json::Member &member : value.members())
        members ^= member.key == ignoredKey && !ignoredKey.empty()
                       ? 0
                       : digestOfValue(member.value, shortHash(member.key, digest));
    return digest ^ members;
}

Strings normalizedNames(std::span<const std::string> names)
{
    Strings normal;
    std::ranges::transform(names, std::back_inserter(normal), normalizedName);
    std::erase(normal, "");
    return normal;
}

bool fitsAny(const Strings &patterns, const Strings &names)
{
    return patterns.empty() || std::ranges::find_first_of(patterns, names, matchesWildcard) != patterns.end();
}

Truth truthOfConditions(const Counter &counter, const json::Value &input, const Part &part,
                        PathResolver &resolver)
{
    Truth truth = Truth::Yes;
    for (auto each = counter.conditions.begin(); each != counter.conditions.end() && truth != Truth::No;
         ++each)
        truth = std::min(truth, (*each)->truthFor(input, part, resolver));
    return truth;
}

void addHits(CountMark &mark, const Counter &counter, const std::vector<PartHit> &hits)
{
    for (const PartHit &hit : hits)
        mark.counts = std::max(mark.counts, hit.truth);
    if (hits.size() < 2 || !counter.lookback->countsCommands())
        return;
    std::set<std::pair<const Strings *, std::size_t>> commands;
    for (const PartHit &hit : hits) {
        if (counter.restricts || hit.truth == mark.counts)
            commands.insert(hit.origin());
    }
    if (commands.size() > 1)
        mark.amount = Decimal::fromText(std::to_string(commands.size() - 1));
}

std::string ownerOf(Per per, const Call &call, PathResolver &resolver)
{
    if (per == Per::Project) {
        const std::span<const std::string> folders = resolver.foldersOf(Anchor::Project);
        return folders.empty() ? cleanedPath(call.cwd) : folders.back();
    }
    if (per == Per::All)
        return {};
    return per == Per::Session && !call.session.empty() ? "session " + call.session : "agent " + call.caller;
}

} // namespace

std::int64_t digestOfCall(const Call &call)
{
    // A model words its description of a command anew each time.
    return digestOfValue(call.input, shortHash(call.function, shortHash(call.target)),
                         call.input["command"].isString() ? "description" : "");
}

Counters::Counters(std::span<const StoredPolicy> policies, const std::string &home,
                   std::span<const StoredPolicy> ofBaseline)
{
    for (const std::span<const StoredPolicy> each : {policies, ofBaseline}) {
        for (const StoredPolicy &stored : each) {
            const Policy &policy = stored.rule;
            if (policy.enabled && policy.after)
                add(policy, *policy.after, policy.action != Action::Allow, home);
            if (policy.enabled && policy.unlessAfter)
                add(policy, *policy.unlessAfter, policy.action == Action::Allow, home);
        }
    }
}

void Counters::add(const Policy &policy, const Lookback &lookback, bool restricts, const std::string &home)
{
    Counter counter{.lookback = &lookback, .window = lookback.window(), .restricts = restricts};
    const json::Value definition =
        json::Value(toJson(lookback)).with("count", {}).with("over", {}).with("within", {});
    counter.windowKey = counter.window ? shortHash(std::to_string(counter.window->count())) : 0;
    counter.key = digestOfValue(definition, restricts && !lookback.when.empty() ? 1 : 0);
    std::ranges::transform(lookback.functions, std::back_inserter(counter.functions), normalizedName);
    std::ranges::transform(lookback.targetTags, std::back_inserter(counter.targetTags), normalizedName);
    for (const Condition &condition : lookback.when) {
        const PartsWanted wanted =
            counter.conditions.emplace_back(CompiledCondition::of(condition, {restricts, home}))
                ->partsWanted();
        counter.wanted.paths |= wanted.paths || wanted.effects;
        counter.wanted.operands |= wanted.operands;
        counter.wanted.effects |= wanted.effects;
        counter.isAboutParts |= condition.isDerived();
    }
    counter.wanted.operands &= !counter.wanted.effects;
    m_wanted = m_wanted | counter.wanted;
    // Effects have an order of their own, so a policy on effects that counts effects needs no commands.
    m_wanted.commands |= counter.isAboutParts && !(counter.wanted.effects && isAboutEffects(policy));

    const auto same = std::ranges::find_if(
        m_all, [&](const Counter &each) { return each.key == counter.key && each.window == counter.window; });
    m_places[&lookback] = std::size_t(same - m_all.begin());
    if (same != m_all.end())
        return;
    m_signature ^= shortHash(std::to_string(counter.key), counter.windowKey);
    for (Counter &other : m_all) {
        const bool isShorter =
            counter.window.value_or(Milliseconds::max()) < other.window.value_or(Milliseconds::max());
        if (other.key == counter.key)
            (isShorter ? counter : other).isLongest = false;
    }
    m_all.push_back(std::move(counter));
}

std::vector<PartHit> Counters::hitsOf(const Counter &counter, const Call &call, std::span<const Part> parts,
                                      PathResolver &resolver)
{
    std::vector<PartHit> hits;
    if (!counter.isAboutParts)
        return hits;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Part &part = parts[i];
        const bool isSeen =
            part.role == Part::Role::Own
            || (counter.restricts && (part.role == Part::Role::Inner || counter.wanted.operands));
        for (const Part &each :
             counter.wanted.effects ? std::span(part.effects) : std::span(&part, isSeen ? 1 : 0)) {
            if (const Truth truth = truthOfConditions(counter, call.input, each, resolver);
                truth != Truth::No)
                hits.push_back({i, part.commands.get(), each.source, each.effect, truth});
        }
    }
    return hits;
}

CountMarks Counters::marksOf(const Call &call, std::span<const std::string> targetTags,
                             std::span<const Part> parts, PathResolver &resolver) const
{
    CountMarks marks;
    marks.reserve(m_all.size());
    const Strings function = m_all.empty() ? Strings() : normalizedNames({&call.function, 1});
    const Strings tags = m_all.empty() ? Strings() : normalizedNames(targetTags);
    std::optional<std::int64_t> digest;
    std::array<std::optional<std::string>, EnumNames<Per>::names.size()> owners;
    for (const Counter &counter : m_all) {
        if (const auto twin = std::ranges::find(m_all, counter.key, &Counter::key); &*twin != &counter) {
            marks.push_back(marks[twin - m_all.begin()]);
            continue;
        }
        const Lookback &lookback = *counter.lookback;
        if (lookback.onlySame && !digest)
            digest = digestOfCall(call);
        CountMark &mark = marks.emplace_back();
        std::optional<std::string> &owner = owners.at(std::size_t(lookback.per));
        if (!owner)
            owner = ownerOf(lookback.per, call, resolver);
        mark.bucket = shortHash(*owner, counter.key + (lookback.onlySame ? *digest : 0));
        if (fitsAny(counter.functions, function) && fitsAny(counter.targetTags, tags)) {
            mark.counts =
                counter.isAboutParts ? Truth::No : truthOfConditions(counter, call.input, {}, resolver);
            addHits(mark, counter, hitsOf(counter, call, parts, resolver));
        }
        if (const FoundArgument found =
                lookback.sum.empty() ? FoundArgument() : findArgument(call.input, lookback.sum);
            found.value && !found.isAmbiguous)
            mark.amount = Decimal::ofAmount(*found.value);
    }
    return marks;
}

} // namespace tw
