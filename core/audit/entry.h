#pragma once

#include "core/base/timestamp.h"
#include "core/policy/call.h"

namespace tw {

enum class Kind { Call, Admin, Prompt, Reply, Session };
enum class Status { Ok, Error, Denied, Waiting, Running, NoResult };

template<>
struct EnumNames<Kind> {
    static constexpr std::array<std::string_view, 5> names{"call", "admin", "prompt", "reply", "session"};
};

template<>
struct EnumNames<Status> {
    static constexpr std::array<std::string_view, 6> names{"ok",      "error",   "denied",
                                                           "waiting", "running", "no_result"};
};

constexpr bool isSessionEvent(Kind kind)
{
    return kind != Kind::Call && kind != Kind::Admin;
}

constexpr bool isUnfinished(Status status)
{
    return status == Status::Waiting || status == Status::Running;
}

/// Whether it says how the call ended.
constexpr bool hasEnded(Status status)
{
    return !isUnfinished(status) && status != Status::NoResult;
}

constexpr const char *hookSource = "hook";
constexpr const char *mcpSource = "mcp";
constexpr const char *importSource = "import";

/// A JSON value, kept as text because most rows are never looked into.
struct JsonText {
    std::string text;

    /// Nothing for JSON's null.
    static std::optional<JsonText> of(const json::Value &value);

    bool operator==(const JsonText &) const = default;
};

/// Null for nothing. Text that is not JSON, which only tampering produces, comes back as a string.
json::Value valueOf(const std::optional<JsonText> &text);

/// A stored list of texts, such as tags; nothing if they are not known.
std::optional<Strings> tagsIn(const std::optional<JsonText> &text);

using OptionalText = std::optional<std::string>;

/// Nothing for empty text.
OptionalText known(std::string_view text);

/// One row of the audit trail: a call, an event of a session, or a change that an admin made. What is not
/// known is unset.
///
/// For an admin change, `caller` is who made it, `function` what was done ("policy.update"), `target`
/// the name of the thing, and `input` holds "before" and "after".
struct Entry {
    EntryId id{};
    Kind kind = Kind::Call;
    Timestamp time;
    std::optional<bool> timeIsApproximate; ///< True if its history does not give one, and else unset.
    std::string source;
    Status status = Status::NoResult;
    std::optional<Action> decision;
    std::optional<bool> enforced;
    std::optional<std::int64_t> exitCode;
    std::optional<std::int64_t> durationMs;
    std::optional<EntryId> ruleVersion;
    OptionalText caller;
    OptionalText subagent;
    OptionalText session;
    OptionalText skill;
    OptionalText target;
    std::string function;
    OptionalText policy;
    OptionalText allowlist;
    OptionalText answeredBy;
    OptionalText callId;
    std::optional<JsonText> callerTags;
    std::optional<JsonText> targetTags;
    OptionalText cwd;
    OptionalText reason;
    std::optional<JsonText> input;
    std::optional<JsonText> result;
    OptionalText error;
    std::optional<JsonText> effects; ///< Unset if it was not judged by any; see effectsOf().
    std::optional<JsonText> secretsInOutput; ///< Their kinds, which redaction would hide with their values.
    std::optional<JsonText> countedAs; ///< A CountNote, for rules that look back.
    // Only on a hub, for a row that a machine has sent.
    OptionalText machine;
    OptionalText user;
    std::optional<RecordNumber>
        machineRecord; ///< The record of that machine's chain that gave it this state.

    bool operator==(const Entry &) const = default;
};

/// What `session show` takes for the row's session. On a hub it is "SESSION@MACHINE", since two machines may
/// use one id.
OptionalText sessionIdOf(const Entry &row);

/// As an allowlist would name the call's tool to admit nothing else: "tool", or "server/tool".
std::string toolNameOf(const Entry &call);

/// Calls `visit(name, member)` for each stored field. The names are the columns' and the JSON fields'.
template<class E, class Visitor>
constexpr void visitFields(E &entry, Visitor &&visit)
{
    visit("kind", entry.kind);
    visit("time", entry.time);
    visit("source", entry.source);
    visit("caller", entry.caller);
    visit("caller_tags", entry.callerTags);
    visit("subagent", entry.subagent);
    visit("session", entry.session);
    visit("skill", entry.skill);
    visit("target", entry.target);
    visit("target_tags", entry.targetTags);
    visit("function", entry.function);
    visit("input", entry.input);
    visit("cwd", entry.cwd);
    visit("call_id", entry.callId);
    visit("decision", entry.decision);
    visit("policy", entry.policy);
    visit("allowlist", entry.allowlist);
    visit("rule_version", entry.ruleVersion);
    visit("reason", entry.reason);
    visit("enforced", entry.enforced);
    visit("answered_by", entry.answeredBy);
    visit("status", entry.status);
    visit("result", entry.result);
    visit("error", entry.error);
    visit("exit_code", entry.exitCode);
    visit("duration_ms", entry.durationMs);
    visit("effects", entry.effects);
    visit("time_is_approximate", entry.timeIsApproximate);
    visit("secrets_in_output", entry.secretsInOutput);
    visit("counted_as", entry.countedAs);
    visit("machine", entry.machine);
    visit("user", entry.user);
    visit("machine_record", entry.machineRecord);
}

constexpr std::size_t entryFieldCount = 33;

/// Where a row stands in the trail, which sorts by call time and then by arrival.
struct Position {
    Timestamp time;
    EntryId id{};

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the 0 that this compares with for a pointer.
    std::strong_ordering operator<=>(const Position &) const = default;
};

} // namespace tw
