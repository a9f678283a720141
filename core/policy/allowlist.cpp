#include "core/policy/allowlist.h"

#include "core/json/objectreader.h"

namespace tw {

std::string fillDenyMessage(std::string_view message, std::string_view tool)
{
    constexpr std::string_view placeholder = "{name}";
    std::string text;
    for (std::size_t at = 0; (at = message.find(placeholder)) != std::string_view::npos;) {
        text.append(message.substr(0, at)).append(tool);
        message.remove_prefix(at + placeholder.size());
    }
    return text.append(message);
}

std::vector<Error> problemsOf(const Allowlist &allowlist)
{
    std::vector<Error> problems;
    if (const Result<> named = checkName(allowlist.name); !named)
        problems.push_back(named.error());
    addIfAnyBlank(problems, "tools", allowlist.tools);
    addIfAnyBlank(problems, "agents", allowlist.agents);
    addIfAnyBlank(problems, "caller_tags", allowlist.callerTags);
    if (trimmed(allowlist.denyMessage).empty())
        problems.push_back(invalidField("deny_message", "must not be blank").value());
    return problems;
}

Result<Allowlist> allowlistFromJson(const json::Value &object)
{
    Allowlist allowlist;
    json::ObjectReader reader(object);
    reader.require("name", allowlist.name);
    reader.read("tools", allowlist.tools);
    reader.read("deny_message", allowlist.denyMessage);
    reader.read("agents", allowlist.agents);
    reader.read("caller_tags", allowlist.callerTags);
    TW_TRY(reader.finish());
    TW_TRY(validate(allowlist));
    return allowlist;
}

json::Object toJson(const Allowlist &allowlist)
{
    return {{"name", allowlist.name},
            {"tools", allowlist.tools},
            {"deny_message", allowlist.denyMessage},
            {"agents", allowlist.agents},
            {"caller_tags", allowlist.callerTags}};
}

} // namespace tw
