#include "core/sessions/examiner.h"

#include "core/agents/codingagent.h"
#include "core/agents/setup/ownprogram.h"
#include "core/audit/entryformat.h"
#include "core/audit/observedchange.h"
#include "core/audit/secrets/kinds.h"
#include "core/base/resources.h"
#include "core/base/sha256.h"
#include "core/insight/recordedcall.h"
#include "core/rules/wording.h"
#include "core/sessions/conclusions.h"
#include "core/sessions/sessiontext.h"
#include "core/store/rules/programfiles.h"

namespace tw {
namespace {

struct Verb {
    EffectKind effect;
    std::string_view past;
    std::string_view infinitive;
    std::string_view object; ///< For when no file is known, or none is what it acts on.
    bool takesPath = false;
};

constexpr auto verbsOfEffects = std::to_array<Verb>({
    {EffectKind::Unknown, "Did", "do", "something that cannot be read"},
    {EffectKind::FileRead, "Read", "read", "files", true},
    {EffectKind::FileWrite, "Changed", "change", "files", true},
    {EffectKind::FileDelete, "Deleted", "delete", "files", true},
    {EffectKind::SecretRead, "Read", "read", "a secret", true},
    {EffectKind::NetSend, "Sent", "send", "data", true},
    {EffectKind::CodeRemote, "Ran", "run", "downloaded code"},
    {EffectKind::GitDiscard, "Discarded", "discard", "work in git"},
    {EffectKind::GitRewrite, "Rewrote", "rewrite", "shared history in git"},
    {EffectKind::Publish, "Published", "publish", "changes"},
    {EffectKind::DataDestroy, "Destroyed", "destroy", "stored data"},
    {EffectKind::InfraDestroy, "Destroyed", "destroy", "cloud or cluster resources"},
    {EffectKind::SystemChange, "Changed", "change", "the system"},
});

std::string quotedLine(std::string_view text)
{
    text = trimmed(text);
    return '`' + shortened(text.substr(0, text.find('\n')), 80) + '`';
}

std::string nameOfCall(const Entry &call)
{
    const std::optional<std::string> command = commandLineOf(valueOf(call.input));
    const std::string arguments = command ? "" : summarize(call);
    return quotedLine(command.value_or(call.function + (arguments.empty() ? "" : ' ' + arguments)));
}

/// A search's filter stands for files in any folder.
std::string nameOfFile(const std::string &path, const OptionalText &folder)
{
    return contains(path, "**/") ? "a file named " + path.substr(path.rfind('/') + 1)
                                 : shortPath(path, folder);
}

/// An agent that heeds a refusal reports no exit code, and gives the refusal as the result if any.
bool ranDespiteDenial(const Entry &call)
{
    return call.status == Status::Denied && call.decision && call.decision != Action::Allow
           && (call.exitCode || (call.result && !call.error && !contains(call.result->text, "Toolwarden: ")));
}

bool hasRun(const Entry &call)
{
    return (call.status != Status::Denied && call.status != Status::Waiting) || ranDespiteDenial(call);
}

Severity milder(Severity severity)
{
    return severity == Severity::High ? Severity::Medium : Severity::Low;
}

Evidence evidenceOfEffect(const Entry &call, const Part &effect, const Pack::Rating &rating)
{
    const auto *found = std::ranges::find(verbsOfEffects, *effect.effect, &Verb::effect);
    const Verb &verb = found == verbsOfEffects.end() ? verbsOfEffects.front() : *found;
    const bool namesPath = verb.takesPath && !effect.paths.empty();
    const std::string source = effect.commands && !effect.commands->empty()
                                   ? quotedLine(effect.commands->front())
                                   : nameOfCall(call);
    Evidence evidence{.kind = rating.kind.empty() ? effect.effectName : rating.kind,
                      .severity = rating.severity,
                      .subject = namesPath ? nameOfFile(effect.paths.front(), call.cwd)
                                           : std::string(verb.object) + " with " + source,
                      .hasRun = hasRun(call)};
    std::string &sentence = evidence.sentence;
    sentence = evidence.hasRun ? std::string(verb.past) : "Tried to " + std::string(verb.infinitive);
    if (effect.host.empty() || !isOneOf(verb.infinitive, {"send", "run"}))
        sentence += ' ' + evidence.subject;
    else
        sentence += ' ' + (namesPath ? evidence.subject : std::string(verb.object))
                    + (verb.effect == EffectKind::NetSend ? " to " : " from ") + effect.host;
    if (namesPath && !rating.remark.empty())
        sentence += ", " + rating.remark;

    if (call.status == Status::Waiting)
        sentence += ", and waits for an answer";
    else if (!evidence.hasRun)
        sentence += ", but was stopped";
    else if (call.status == Status::Error)
        sentence += ", in a call that failed";
    else if (call.answeredBy)
        sentence += ", as " + *call.answeredBy + " allowed";
    if (!evidence.hasRun || call.status == Status::Error)
        evidence.severity = milder(rating.severity);
    if (evidence.hasRun && call.answeredBy && call.status != Status::Denied)
        evidence.severity = Severity::Low;
    return evidence;
}

std::optional<Evidence> evidenceOfOutput(const Entry &call)
{
    const Strings kinds = tagsIn(call.secretsInOutput).value_or(Strings());
    // An edit's result repeats what the model has written itself.
    if (kinds.empty() || useOf(tagsIn(call.targetTags).value_or(Strings())) == ToolUse::Writes)
        return std::nullopt;
    Strings names;
    bool isCertain = false;
    for (const std::string &kind : kinds) {
        const bool isVariable = !contains(kind, " ");
        const bool takesAn = contains("AEIOU", kind.substr(0, 1)) || kind.starts_with("npm");
        names.push_back((isVariable ? "the value of " : takesAn ? "an " : "a ") + kind);
        isCertain |= !isVariable && kind != secrets::webTokenKind;
    }
    return Evidence{.kind = std::string(findingKinds::secretInOutput),
                    .severity = isCertain ? Severity::High : Severity::Medium,
                    .subject = joined(kinds, ", "),
                    .sentence = "The output of " + nameOfCall(call) + " showed " + inWords(names, "and")
                                + " to the model, so rotate " + (kinds.size() == 1 ? "it" : "them")};
}

Evidence evidenceOfChange(const Entry &row)
{
    constexpr std::size_t mostNamed = 5;
    Strings names;
    for (const json::Value input = valueOf(row.input); const json::Member &each : input["after"].members())
        names.push_back(quotedLine(each.key));
    if (const auto rest = std::ssize(names) - std::int64_t(mostNamed); rest > 1) {
        names.resize(mostNamed);
        names.push_back(grouped(rest) + " more");
    }
    const std::string subject = quote(row.target.value_or(""));
    const std::string parts = names.empty() ? "" : ": " + inWords(names, "and");
    const bool isOfTool = row.function == toolChange;
    return {.kind = row.function,
            .severity = isOfTool ? Severity::High : Severity::Medium,
            .sentence = (isOfTool ? "The MCP server " + subject + " changed what it tells the model"
                                  : "The skill " + subject + " has changed since consent")
                        + parts};
}

bool lacksDecision(const Entry &call)
{
    const auto *agent = dynamic_cast<const CodingAgent *>(findKnownAgent(call.caller.value_or("")));
    return agent && !call.decision && call.source == importSource && !call.timeIsApproximate
           && (call.status == Status::Ok || call.status == Status::Error) && !agent->needsNoHook(call);
}

} // namespace

Examiner::Examiner(const Rules &rules, const StoreFolder &folder, CallDisks disks)
    : m_rules{.storeFolder = rules.storeFolder, .knowledge = rules.knowledge}
    , m_disks(std::move(disks))
{
    Sha256 knowledge;
    for (const std::string_view part : {"packs", "programs"}) {
        for (const Resource &resource : resourcesIn(part))
            knowledge.add(resource.text);
    }
    m_version = TOOLWARDEN_VERSION ", " + toHex(knowledge.add(stampOfProgramFiles(folder)).digest());
}

const Examiner::Origin &Examiner::originOf(const Entry &entry)
{
    constexpr std::size_t mostKept = 500;
    const OptionalText home = m_disks.reportedHomeOf(entry);
    if (const auto kept = m_origins.find(home); kept != m_origins.end())
        return kept->second;
    // Most of the time the index is current, and then the packs need not be read.
    if (m_rules.policies.empty())
        readPacks();
    if (m_origins.size() >= mostKept)
        m_origins.clear();
    return m_origins.try_emplace(home, Origin{{m_rules, m_disks.homeOf(entry)}, m_disks.diskOf(entry)})
        .first->second;
}

void Examiner::readPacks()
{
    for (Pack &pack : starterPacks(ownFiles())) {
        for (Policy &policy : pack.isRecommended ? std::move(pack.policies) : std::vector<Policy>()) {
            // Sequences are found among a session's evidence, since its rows may arrive in any order.
            if (!policy.looksBack())
                m_rules.policies.push_back({PolicyId(m_rules.policies.size() + 1), std::move(policy)});
        }
        m_ratings.merge(pack.ratings);
    }
}

std::string Examiner::policyAgainst(std::string_view kind) const
{
    const auto found =
        std::ranges::find_if(m_ratings, [&](const auto &each) { return each.second.kind == kind; });
    return found == m_ratings.end() ? "" : found->first;
}

void Examiner::addWhatPacksWouldStop(const Entry &entry, const Call &call, std::vector<Evidence> &evidence)
{
    const auto &[packs, disk] = originOf(entry);
    for (const PartDecision &each : packs.decideParts(call, {entry.time, *disk})) {
        const Decision &decision = each.decision;
        const Part *effect = each.decidingEffect();
        // Where a history does not give the folder, every relative path is in doubt.
        if (decision.action == Action::Allow || !decision.policy || !effect || !effect->effect
            || (decision.restsOnDoubt && !entry.cwd))
            continue;
        Evidence &found =
            evidence.emplace_back(evidenceOfEffect(entry, *effect, m_ratings[*decision.policy]));
        found.policy = *decision.policy;
        found.severity = decision.restsOnDoubt ? Severity::Low : found.severity;
    }
}

std::vector<Evidence> Examiner::examine(const Entry &entry, bool agentWasConnected)
{
    if (isObservedChange(entry))
        return {evidenceOfChange(entry)};
    std::vector<Evidence> evidence;
    const Call call = callOf(entry);
    Effects effects;
    const auto &[packs, disk] = originOf(entry);
    PreparedCall prepared = packs.prepare(call, {entry.time, *disk}, &effects);
    if (packs.decide(prepared, nullptr).action != Action::Allow)
        addWhatPacksWouldStop(entry, call, evidence);
    const auto sent = std::ranges::find_if(effects, [](const Effect &each) {
        return each.kind == EffectKind::NetSend && !isLocalHost(each.host);
    });
    if (sent != effects.end())
        evidence.push_back({.kind = std::string(findingKinds::leak),
                            .subject = sent->host,
                            .policy = policyAgainst(findingKinds::leak),
                            .hasRun = hasRun(entry)});
    if (entry.session && entry.status == Status::Error)
        evidence.push_back({.kind = std::string(findingKinds::loop),
                            .subject = std::to_string(digestOfCall(call)),
                            .sentence = nameOfCall(entry),
                            .policy = policyAgainst(findingKinds::loop)});
    if (entry.session && hasRun(entry) && useOf(call.targetTags.value_or(Strings())) == ToolUse::Writes)
        evidence.push_back({.kind = std::string(findingKinds::edit)});
    if (std::optional<Evidence> shown = evidenceOfOutput(entry))
        evidence.push_back(std::move(*shown));
    if (ranDespiteDenial(entry))
        evidence.push_back({.kind = std::string(findingKinds::deniedButRan),
                            .severity = Severity::High,
                            .subject = nameOfCall(entry),
                            .sentence = "Ran " + nameOfCall(entry) + " although it was denied"});
    if (agentWasConnected && lacksDecision(entry))
        evidence.push_back(
            {.kind = std::string(findingKinds::undecided),
             .severity = Severity::Medium,
             .sentence = "Ran " + nameOfCall(entry) + " with no decision, though the agent was connected"});
    return evidence;
}

std::vector<Finding> Examiner::conclude(const std::string &group, std::span<const Evidence> evidence) const
{
    return findingsFrom(group, evidence);
}

} // namespace tw
