#include "core/audit/scrubber.h"

#include "core/audit/secrets/kinds.h"
#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/policy/conditions/constraint.h"

namespace tw {
namespace {

/// Leaves room for the note, and for the rest of an object around a long string.
constexpr std::size_t firstAllowance = maxFieldBytes - 16'384;
constexpr std::size_t smallestAllowance = 1024;

std::string joinCut(std::string_view start, std::string_view end, std::size_t allowance, std::int64_t size,
                    const Sha256 &hash)
{
    return std::string(firstBytes(start, allowance / 2))
        .append('\n' + std::string(cutMark) + std::to_string(size) + " bytes in all, SHA-256 "
                + toHex(hash.digest()) + "]\n")
        .append(lastBytes(end, allowance / 2));
}

std::string cutText(std::string_view text, std::size_t allowance)
{
    return text.size() <= allowance ? std::string(text)
                                    : joinCut(text, text, allowance, std::ssize(text), Sha256().add(text));
}

/// With each string replaced for which `replace` gives another; nothing if it gives none.
template<class Replace>
std::optional<json::Value> withStringsReplaced(const json::Value &value, const Replace &replace)
{
    if (value.isString())
        return replace(value.text());
    if (value.isArray())
        return value.withItemsReplaced(
            [&](const json::Value &item) { return withStringsReplaced(item, replace); });
    return value.withMembersReplaced([&](const json::Member &member) {
        std::optional<json::Value> inner = withStringsReplaced(member.value, replace);
        return inner ? std::optional(json::Member{member.key, std::move(*inner)}) : std::nullopt;
    });
}

std::optional<json::Value> repairedString(std::string_view text)
{
    if (!mayNeedRepair(text))
        return std::nullopt;
    std::string repaired(text);
    repairUtf8(repaired);
    return repaired;
}

/// Escapes make JSON longer than its text, so the allowance is halved until the result fits.
std::optional<JsonText> largestThatFits(const std::function<std::optional<json::Value>(std::size_t)> &cutTo)
{
    for (std::size_t allowance = firstAllowance; allowance >= smallestAllowance; allowance /= 2) {
        const std::optional<json::Value> cut = cutTo(allowance);
        if (std::string text = cut ? json::write(*cut) : ""; cut && text.size() <= maxFieldBytes)
            return JsonText{std::move(text)};
    }
    return std::nullopt;
}

void noteSecretsIn(std::string_view text, Outcome &outcome)
{
    Strings kinds = tagsIn(outcome.secrets).value_or(Strings());
    secrets::addKindsIn(text, kinds);
    if (!kinds.empty())
        outcome.secrets = JsonText::of(kinds);
}

} // namespace

void OutputCapture::append(std::string_view bytes)
{
    m_size += std::ssize(bytes);
    m_hash.add(bytes);
    const std::size_t room = std::min(bytes.size(), maxFieldBytes - m_start.size());
    m_start.append(bytes.substr(0, room));
    m_end.append(bytes.substr(room));
    if (m_end.size() > 2 * maxFieldBytes)
        m_end.erase(0, m_end.size() - maxFieldBytes);
}

std::optional<JsonText> Scrubber::json(json::Value value) const
{
    value = withStringsReplaced(value, repairedString).value_or(value);
    value = m_redactor.redacted(value);
    std::optional<JsonText> whole = JsonText::of(value);
    if (!whole || whole->text.size() <= maxFieldBytes)
        return whole;
    auto fitted = largestThatFits([&](std::size_t allowance) {
        return withStringsReplaced(value, [&](std::string_view text) {
            return text.size() > allowance ? std::optional<json::Value>(cutText(text, allowance))
                                           : std::nullopt;
        });
    });
    return fitted ? fitted
                  : largestThatFits([&](std::size_t allowance) { return cutText(whole->text, allowance); });
}

std::optional<JsonText> Scrubber::output(const OutputCapture &capture) const
{
    if (capture.m_size == 0)
        return std::nullopt;
    // Where the middle was dropped the two parts meet wrongly, but that seam is far from what is kept.
    std::string text = capture.m_start + capture.m_end;
    const bool complete = std::ssize(text) == capture.m_size;
    repairUtf8(text);
    m_redactor.redact(text);
    if (auto whole = JsonText::of(text); complete && whole->text.size() <= maxFieldBytes)
        return whole;
    return largestThatFits([&](std::size_t allowance) {
        return joinCut(text, text, std::min(allowance, text.size()), capture.m_size, capture.m_hash);
    });
}

void Scrubber::scrub(std::string &text) const
{
    repairUtf8(text);
    m_redactor.redact(text);
    if (text.size() > maxFieldBytes)
        text = cutText(text, firstAllowance);
}

void Scrubber::scrub(Entry &entry) const
{
    visitFields(entry, [this]<class T>(std::string_view, T &field) {
        if constexpr (std::same_as<T, std::string>) {
            this->scrub(field);
        } else if constexpr (std::same_as<T, OptionalText>) {
            if (field)
                this->scrub(*field);
        }
    });
}

Entry Scrubber::entryOf(Call call) const
{
    Entry entry{.caller = known(call.caller),
                .subagent = known(call.subagent),
                .session = known(call.session),
                .skill = known(call.skill),
                .target = known(call.target),
                .function = std::move(call.function),
                .callId = known(call.callId),
                .callerTags = json(call.callerTags),
                .targetTags = json(call.targetTags),
                .cwd = known(call.cwd),
                .input = json(std::move(call.input))};
    scrub(entry);
    return entry;
}

std::optional<Entry> Scrubber::entryOf(SessionEvent event, const Call &origin, std::string_view text) const
{
    const Kind kind = kindOf(event);
    text = trimmed(text);
    if (origin.session.empty() || !keeps(kind) || (text.empty() && kind != Kind::Session))
        return std::nullopt;
    Entry entry =
        entryOf({.function = std::string(nameOf(event)),
                 .input = text.empty() ? json::Value() : json::Object{{std::string(textKeyOf(kind)), text}},
                 .caller = origin.caller,
                 .cwd = origin.cwd,
                 .session = origin.session,
                 .callId = origin.callId});
    entry.kind = kind;
    entry.status = Status::Ok;
    return entry;
}

Outcome Scrubber::outcomeOf(ToolReport report) const
{
    Outcome outcome{report.status, std::nullopt, std::move(report.error), report.exitCode, report.durationMs};
    setResult(outcome, report.result);
    scrubError(outcome);
    return outcome;
}

bool Scrubber::mayHaveHadSecret(std::string_view scrubbed) const
{
    return !m_redacts || contains(scrubbed, redactedMark) || contains(scrubbed, cutMark);
}

void Scrubber::setResult(Outcome &outcome, const json::Value &result) const
{
    outcome.result = json(result);
    if (!outcome.result || !mayHaveHadSecret(outcome.result->text))
        return;
    withStringsReplaced(result, [&](std::string_view text) {
        noteSecretsIn(text, outcome);
        return std::optional<json::Value>();
    });
}

void Scrubber::setResult(Outcome &outcome, const OutputCapture &capture) const
{
    outcome.result = output(capture);
    if (outcome.result && mayHaveHadSecret(outcome.result->text))
        noteSecretsIn(capture.m_start + capture.m_end, outcome);
}

void Scrubber::scrubError(Outcome &outcome) const
{
    if (!outcome.error)
        return;
    const std::string original = *outcome.error;
    scrub(*outcome.error);
    if (mayHaveHadSecret(*outcome.error))
        noteSecretsIn(original, outcome);
}

void Scrubber::scrubReason(Decision &decision, const json::Value &input) const
{
    // A secret that is known only by its key is a bare value in the reason, so both sides are
    // redacted under that key and the reason is written again.
    if (const Constraint *failed = std::exchange(decision.failedConstraint, nullptr)) {
        const auto underKey = [&](const json::Value *value) {
            return m_redactor.redacted(value ? json::Object{{failed->argument, *value}} : json::Object());
        };
        const json::Member wanted = underKey(&failed->value).members().front();
        decision.reason = Constraint{wanted.key, failed->comparison, wanted.value}.describeFailure(
            underKey(input.find(failed->argument)));
    }
    scrub(decision.reason);
}

} // namespace tw
