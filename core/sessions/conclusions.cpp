#include "core/sessions/conclusions.h"

#include "core/audit/observedchange.h"
#include "core/sessions/examiner.h"

#include <set>

using namespace std::chrono_literals;

namespace tw {
namespace {

using EvidenceList = std::vector<const Evidence *>;

Finding findingOf(const std::string &group, std::string_view kind, const EvidenceList &evidence)
{
    Finding finding{.id = idOfFinding(group, kind), .kind = std::string(kind)};
    std::set<std::string_view> subjects;
    for (const Evidence *each : evidence) {
        if (finding.rows.size() < Finding::mostRows
            && (finding.rows.empty() || finding.rows.back() != each->row))
            finding.rows.push_back(each->row);
        const bool isSerious = each->severity == Severity::High || kind == findingKinds::leak;
        if (isSerious && subjects.insert(each->subject).second)
            finding.lastNewCause = std::max(finding.lastNewCause, each->row);
    }
    return finding;
}

Finding findingOfRepeats(const std::string &group, const EvidenceList &evidence)
{
    const Evidence &worst = **std::ranges::max_element(evidence, {}, &Evidence::severity);
    std::set<EntryId> others;
    for (const Evidence *each : evidence)
        others.insert(each->row);
    others.erase(worst.row);
    Finding finding = findingOf(group, worst.kind, evidence);
    finding.severity = *worst.severity;
    finding.summary =
        worst.sentence
        + (others.empty() ? "" : " (and " + counted(std::ssize(others), "more call") + " like it)");
    finding.time = worst.time;
    finding.mainRow = worst.row;
    finding.policy = worst.policy;
    return finding;
}

/// It tells of the latest change, and each change needs a review of its own.
Finding findingOfChanges(const std::string &group, const EvidenceList &evidence)
{
    const Evidence &latest = *evidence.back();
    Finding finding = findingOf(group, latest.kind, evidence);
    finding.severity = *latest.severity;
    finding.summary = latest.sentence;
    finding.time = latest.time;
    finding.mainRow = finding.lastNewCause = latest.row;
    return finding;
}

std::string delayInWords(Milliseconds delay)
{
    if (delay < 1s)
        return "right after";
    return (delay < 2min ? counted(delay / 1s, "second")
            : delay < 2h ? counted(delay / 1min, "minute")
                         : counted(delay / 1h, "hour"))
           + " later";
}

/// Any data that leaves after a secret was read could hold it. That is likeliest soon after.
std::optional<Finding> findLeak(const std::string &group, std::span<const Evidence> evidence)
{
    constexpr auto soon = 30min;
    EvidenceList reads;
    EvidenceList involved;
    std::size_t readsInvolved = 0;
    const Evidence *read = nullptr;
    const Evidence *send = nullptr;
    Severity severity = Severity::Low;
    for (const Evidence &each : evidence) {
        if (each.kind == nameOf(EffectKind::SecretRead) && each.hasRun && each.severity > Severity::Low)
            reads.push_back(&each);
        if (each.kind != findingKinds::leak || reads.empty())
            continue;
        involved.insert(involved.end(),
                        reads.begin() + std::ptrdiff_t(std::exchange(readsInvolved, reads.size())),
                        reads.end());
        involved.push_back(&each);
        const auto recent = std::ranges::lower_bound(reads, each.time - soon, {}, &Evidence::time);
        const Severity ofThis = recent != reads.end() && each.hasRun ? Severity::High : Severity::Medium;
        if (ofThis > severity) {
            severity = ofThis;
            read = recent != reads.end() ? *recent : reads.back();
            send = &each;
        }
    }
    if (!send)
        return std::nullopt;
    Finding finding = findingOf(group, findingKinds::leak, involved);
    finding.severity = severity;
    finding.summary = "Read " + read->subject + ", then " + (send->hasRun ? "sent" : "tried to send")
                      + " data " + (send->subject.empty() ? "out " : "to " + send->subject + ' ')
                      + (send->row == read->row ? "in the same call" : delayInWords(send->time - read->time));
    finding.time = send->time;
    finding.mainRow = send->row;
    finding.policy = send->policy;
    return finding;
}

/// The figures are those of the recommended policy against loops.
std::optional<Finding> findLoop(const std::string &group, std::span<const Evidence> evidence)
{
    constexpr auto window = 10min;
    constexpr std::ptrdiff_t fewestFailures = 5;
    constexpr std::ptrdiff_t fewestEditsOfWork = 4;
    const auto recent = [&](const EvidenceList &list, Timestamp time) {
        return list.end() - std::ranges::upper_bound(list, time - window, {}, &Evidence::time);
    };
    std::map<std::string_view, EvidenceList> failures;
    EvidenceList edits;
    const EvidenceList *longest = nullptr;
    for (const Evidence &each : evidence) {
        if (each.kind == findingKinds::edit)
            edits.push_back(&each);
        if (each.kind != findingKinds::loop)
            continue;
        EvidenceList &same = failures[each.subject];
        same.push_back(&each);
        if (recent(same, each.time) >= fewestFailures && recent(edits, each.time) < fewestEditsOfWork
            && (!longest || same.size() > longest->size()))
            longest = &same;
    }
    if (!longest)
        return std::nullopt;
    const Evidence &last = *longest->back();
    Finding finding = findingOf(group, findingKinds::loop, *longest);
    finding.severity = Severity::Low;
    finding.summary =
        "Kept repeating " + last.sentence + ", which failed " + counted(std::ssize(*longest), "time");
    finding.time = last.time;
    finding.mainRow = last.row;
    finding.policy = last.policy;
    return finding;
}

} // namespace

std::vector<Finding> findingsFrom(const std::string &group, std::span<const Evidence> evidence)
{
    std::optional<Finding> leak = findLeak(group, evidence);
    std::map<std::string_view, EvidenceList> byKind;
    for (const Evidence &each : evidence) {
        const bool isToldByLeak =
            leak && each.kind == nameOf(EffectKind::NetSend) && std::ranges::count(leak->rows, each.row) > 0;
        if (each.severity && !isToldByLeak)
            byKind[each.kind].push_back(&each);
    }
    std::vector<Finding> findings;
    if (leak)
        findings.push_back(std::move(*leak));
    if (std::optional<Finding> loop = findLoop(group, evidence))
        findings.push_back(std::move(*loop));
    for (const auto &[kind, repeats] : byKind)
        findings.push_back(isOneOf(kind, {toolChange, skillChange}) ? findingOfChanges(group, repeats)
                                                                    : findingOfRepeats(group, repeats));
    return findings;
}

} // namespace tw
