#include "core/policy/call.h"

#include "core/json/objectreader.h"
#include "core/json/parse.h"

namespace tw {

Result<Call> callFromJson(const json::Value &object)
{
    Call call;
    json::ObjectReader reader(object);
    reader.require("function", call.function);
    call.input = reader.take("input");
    reader.read("caller", call.caller);
    reader.read("caller_tags", call.callerTags);
    reader.read("target", call.target);
    reader.read("target_tags", call.targetTags);
    reader.read("cwd", call.cwd);
    reader.read("session", call.session);
    reader.read("skill", call.skill);
    reader.read("call_id", call.callId);
    reader.read("subagent", call.subagent);
    // A misspelt "caller_tags" would otherwise slip past every policy that names a caller.
    TW_TRY(reader.finish());
    if (trimmed(call.function).empty())
        return invalidField("function", "must not be blank");
    return call;
}

Result<Call> parseCall(std::string_view text)
{
    if (text.size() > maxCallBytes)
        return fail(callTooLarge());
    TW_ASSIGN(const json::Value object, json::parse(text));
    return callFromJson(object);
}

json::Object toJson(const Call &call)
{
    json::Object object{{"caller", call.caller},     {"caller_tags", call.callerTags},
                        {"target", call.target},     {"target_tags", call.targetTags},
                        {"function", call.function}, {"input", call.input},
                        {"cwd", call.cwd},           {"session", call.session},
                        {"skill", call.skill},       {"call_id", call.callId},
                        {"subagent", call.subagent}};
    std::erase_if(object,
                  [](const json::Member &member) { return member.value.isNull() || member.value == ""; });
    return object;
}

Error callTooLarge()
{
    return {ErrorCode::TooLarge, "the call is larger than the limit of 32 MiB", {}};
}

std::string describeRefusal(const Decision &decision)
{
    if (decision.allowlist)
        return decision.reason;
    const std::string verdict = decision.action == Action::Ask ? "not approved under" : "denied by";
    return (decision.policy ? verdict + " policy " + quote(*decision.policy)
                            : verdict.substr(0, verdict.rfind(' ')))
           + ": " + decision.reason;
}

json::Object toJson(const Decision &decision)
{
    json::Object object{{"decision", nameOf(decision.action)},
                        {"matched", decision.matched()},
                        {"policy", decision.policy},
                        {"reason", decision.reason}};
    if (decision.allowlist)
        object.push_back({"allowlist", decision.allowlist});
    if (decision.baseline > 0)
        object.push_back({"baseline", decision.baseline});
    if (!decision.earlierRows.empty()) {
        json::Array rows;
        std::ranges::transform(decision.earlierRows, std::back_inserter(rows), number<EntryId>);
        object.push_back({"earlier", std::move(rows)});
    }
    if (decision.liftsAt)
        object.push_back({"lifts_at", formatTimestamp(*decision.liftsAt)});
    return object;
}

} // namespace tw
