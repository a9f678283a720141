#include "core/mcp/messages.h"

#include "core/json/parse.h"
#include "core/json/write.h"

namespace tw::mcp {
namespace {

/// Go's JSON reader, for one, takes "Name" for "name".
Result<> checkSpelling(const json::Value &object, std::initializer_list<std::string_view> keys)
{
    if (!object.isObject())
        return {};
    for (const json::Member &member : object.members()) {
        if (!isOneOf(member.key, keys) && isOneOf(foldCase(member.key), keys))
            return invalid("the key " + quote(member.key) + " could be taken for "
                           + quote(foldCase(member.key)));
    }
    return {};
}

Result<> checkUnambiguous(std::string_view text, const json::Value &line)
{
    if (trimmed(text).find('\r') != std::string_view::npos)
        return invalid("the message holds a carriage return, which could be taken for its end");
    for (const json::Value &message : line.itemsOrSelf()) {
        if (!message.isObject())
            return invalid("a message must be a JSON object, not " + std::string(message.typeName()));
        TW_TRY(checkSpelling(message, {"method", "params"}));
        const DecidedMethod *method = decidedMethodOf(message);
        if (!method)
            continue;
        const std::string noun(method->noun);
        if (line.isArray())
            return invalid("a " + noun + " must not be sent in a batch");
        TW_TRY(checkSpelling(message["params"], {method->subjectKey, "arguments"}));
        if (trimmed(message["params"][method->subjectKey].text()).empty())
            return invalid(("the " + noun + " has no readable ").append(method->subjectKey));
    }
    return {};
}

} // namespace

ClientLine ClientLine::read(std::string_view text)
{
    Result<json::Value> strict = json::parse(text);
    if (!strict)
        return {json::parseStored(text).value_or(json::Value()),
                strict.error().within("the message cannot be read")};
    const Result<> clear = checkUnambiguous(text, *strict);
    return {std::move(*strict), clear ? std::nullopt : std::optional(clear.error())};
}

bool hasMethod(const json::Value &message, std::string_view method)
{
    // JavaScript takes ["tools/call"] for the text when it looks a handler up.
    const json::Value *name = &message["method"];
    while (name->items().size() == 1)
        name = &name->items().front();
    return lowered(trimmed(name->text())) == method;
}

const DecidedMethod *decidedMethodOf(const json::Value &message)
{
    static constexpr auto methods =
        std::to_array<DecidedMethod>({{"tools/call", "name", "tool call"},
                                      {"resources/read", "uri", "read of a resource"},
                                      {"prompts/get", "name", "request for a prompt"}});
    const auto *found = std::ranges::find_if(
        methods, [&](const DecidedMethod &each) { return hasMethod(message, each.name); });
    return found == methods.end() ? nullptr : found;
}

bool asksForInstructions(const json::Value &request)
{
    return hasMethod(request, "initialize") || hasMethod(request, "server/discover");
}

std::string keyOfId(const json::Value &id)
{
    return id.isNumber() ? id.number()->canonical().text : json::write(id);
}

json::Value toolErrorFor(const json::Value &request, const std::string &text)
{
    json::Object result{{"content", json::Array(1, json::Object{{"type", "text"}, {"text", text}})},
                        {"isError", true}};
    if (request["params"]["_meta"].find("io.modelcontextprotocol/protocolVersion"))
        result.push_back({"resultType", "complete"});
    return json::Object{{"jsonrpc", "2.0"}, {"id", request["id"]}, {"result", std::move(result)}};
}

json::Value protocolErrorFor(const json::Value &id, int code, const std::string &text)
{
    return json::Object{
        {"jsonrpc", "2.0"}, {"id", id}, {"error", json::Object{{"code", code}, {"message", text}}}};
}

} // namespace tw::mcp
