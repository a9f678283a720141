#include "core/rules/agentedit.h"

#include "core/base/sha256.h"
#include "core/base/webaddress.h"
#include "core/platform/clock.h"
#include "core/policy/patternindex.h"
#include "core/policy/policy.h"

#include <QRandomGenerator>

namespace tw {
namespace {

constexpr std::size_t maxTagsPerAgent = 1000;

bool holdsTag(const Strings &tags, const std::string &tag)
{
    return std::ranges::any_of(tags, [wanted = normalizedName(tag)](const std::string &each) {
        return normalizedName(each) == wanted;
    });
}

/// The tags of both lists, trimmed, each once.
Result<Strings> mergedTags(Strings tags, const Strings &more)
{
    for (const std::string &tag : more) {
        if (trimmed(tag).empty() || tag.size() > 200)
            return invalidField("tags", "each must have from 1 to 200 bytes");
        if (!holdsTag(tags, tag))
            tags.emplace_back(trimmed(tag));
        if (tags.size() > maxTagsPerAgent)
            return invalidField("tags", "an agent can have at most 1,000");
    }
    return tags;
}

Result<> setUrl(Agent &agent, std::string_view url)
{
    agent.url = trimmed(url);
    if (!agent.url.empty())
        TW_TRY(parseWebAddress(agent.url).within("url"));
    return {};
}

Result<Agent> existingOrNew(std::optional<Agent> agent, const std::string &id)
{
    TW_TRY(checkName(id));
    return agent ? std::move(*agent) : Agent{.id = id, .registeredAt = now()};
}

AgentEdit::Apply changingExisting(const std::string &id, std::function<Result<>(Agent &)> change)
{
    return [id, change = std::move(change)](std::optional<Agent> agent) -> Result<std::optional<Agent>> {
        if (!agent)
            return fail(ErrorCode::NotFound, "there is no agent " + quote(id));
        TW_TRY(change(*agent));
        return agent;
    };
}

Result<> takeRegistration(Agent &agent, const Registration &registration, bool isNew, bool trusted)
{
    TW_ASSIGN(Strings tags, mergedTags({}, registration.tags));
    const bool asksForMore = std::ranges::any_of(tags, [&](const std::string &tag) {
        return !holdsTag(agent.approvedTags, tag) && !holdsTag(agent.proposedTags, tag);
    });
    if (trusted && !agent.isBarred()) {
        TW_ASSIGN(agent.approvedTags, mergedTags(agent.approvedTags, tags));
        agent.pending = false;
    } else {
        agent.pending = agent.pending || isNew || asksForMore || agent.isBarred();
    }
    agent.proposedTags = std::move(tags);
    agent.reasoners = registration.reasoners;
    agent.skills = registration.skills;
    return registration.url.empty() ? Result<>() : setUrl(agent, registration.url);
}

} // namespace

std::string makeKey()
{
    Digest bits{};
    std::ranges::generate(bits, [] { return std::uint8_t(QRandomGenerator::system()->generate()); });
    return keyOf(bits);
}

std::string keyOf(const Digest &bits)
{
    return "twk_" + toHex(bits);
}

AgentEdit AgentEdit::saving(const std::string &id, std::optional<Strings> tags,
                            std::optional<std::string> url)
{
    return {id,
            [id, tags = std::move(tags),
             url = std::move(url)](std::optional<Agent> before) -> Result<std::optional<Agent>> {
                TW_ASSIGN(Agent agent, existingOrNew(std::move(before), id));
                if (tags && agent.isBarred())
                    return fail(ErrorCode::Conflict, "the agent " + quote(id) + " is "
                                                         + std::string(nameOf(agent.standing))
                                                         + "; approve it to give it tags again");
                if (tags) {
                    TW_ASSIGN(agent.approvedTags, mergedTags({}, *tags));
                }
                if (url)
                    TW_TRY(setUrl(agent, *url));
                return agent;
            }};
}

AgentEdit AgentEdit::adding(const std::string &id, Strings tags, std::string url)
{
    return {id,
            [id, save = saving(id, std::move(tags), std::move(url)).apply](
                const std::optional<Agent> &before) -> Result<std::optional<Agent>> {
                if (before)
                    return fail(ErrorCode::Conflict, "the agent " + quote(id) + " already exists");
                return save(std::nullopt);
            }};
}

AgentEdit AgentEdit::approving(const std::string &id, std::optional<Strings> tags)
{
    const auto approve = [tags = std::move(tags)](Agent &agent) -> Result<> {
        TW_ASSIGN(agent.approvedTags,
                  tags ? mergedTags({}, *tags) : mergedTags(agent.approvedTags, agent.proposedTags));
        agent.pending = false;
        agent.standing = Standing::Active;
        return {};
    };
    return {id, changingExisting(id, approve), "approve"};
}

AgentEdit AgentEdit::rejecting(const std::string &id, std::string reason)
{
    const auto reject = [](Agent &agent) {
        agent.approvedTags.clear();
        agent.pending = false;
        agent.standing = Standing::Rejected;
        return Result<>();
    };
    return {id, changingExisting(id, reject), "reject", std::move(reason)};
}

AgentEdit AgentEdit::revoking(const std::string &id, std::string reason)
{
    const auto revoke = [](Agent &agent) -> Result<> {
        if (agent.standing == Standing::Revoked)
            return fail(ErrorCode::Conflict, "the agent " + quote(agent.id) + " is already revoked");
        // Approving it again then brings back what it had.
        TW_ASSIGN(agent.proposedTags, mergedTags(std::exchange(agent.approvedTags, {}), agent.proposedTags));
        agent.pending = true;
        agent.standing = Standing::Revoked;
        return {};
    };
    return {id, changingExisting(id, revoke), "revoke", std::move(reason)};
}

AgentEdit AgentEdit::rekeying(const std::string &id, std::string_view key)
{
    const auto rekey = [hash = hashOfKey(key)](Agent &agent) {
        agent.keyHash = hash;
        return Result<>();
    };
    return {id, changingExisting(id, rekey), "key"};
}

AgentEdit AgentEdit::removing(const std::string &id)
{
    return {id, [require = changingExisting(id, [](Agent &) {
                     return Result<>();
                 })](std::optional<Agent> before) -> Result<std::optional<Agent>> {
                TW_TRY(require(std::move(before)));
                return std::nullopt;
            }};
}

AgentEdit AgentEdit::registering(Registration registration, bool trusted)
{
    const std::string id = registration.id;
    return {id,
            [registration = std::move(registration),
             trusted](std::optional<Agent> before) -> Result<std::optional<Agent>> {
                const bool isNew = !before;
                TW_ASSIGN(Agent agent, existingOrNew(std::move(before), registration.id));
                TW_TRY(takeRegistration(agent, registration, isNew, trusted));
                return agent;
            },
            "register",
            {},
            id};
}

AgentEdit AgentEdit::onlyIfPending() &&
{
    apply = [inner = std::move(apply)](std::optional<Agent> agent) -> Result<std::optional<Agent>> {
        if (agent && !agent->pending)
            return fail(ErrorCode::Conflict, "the agent " + quote(agent->id) + " is not pending approval");
        return inner(std::move(agent));
    };
    return std::move(*this);
}

} // namespace tw
