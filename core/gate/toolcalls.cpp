#include "core/gate/toolcalls.h"

#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/policy/call.h"

namespace tw {
namespace {

using Shape = ToolCall::Shape;

constexpr std::array<std::string_view, 4> nestedCallKeys{"function", "custom", "functionCall",
                                                         "function_call"};

std::optional<Shape> shapeOf(const json::Value &item)
{
    const std::string_view type = item["type"].text();
    if (type == "tool_use")
        return Shape::Anthropic;
    if (type == "custom_tool_call")
        return Shape::OpenAiResponsesCustom;
    // The provider runs its hosted tools itself; they are no call to dispatch.
    const bool runsHere = type == "function_call" || type == "local_shell_call" || type == "shell_call"
                          || type == "computer_call" || type == "apply_patch_call";
    if (runsHere)
        return Shape::OpenAiResponses;
    if (!item["functionCall"].isNull() || !item["function_call"].isNull())
        return Shape::Gemini;
    if (type == "function" || type == "custom" || !item["function"].isNull())
        return Shape::OpenAiChat;
    if (!item.find("type") && !item.find("role") && item.find("name"))
        return item.find("args")      ? Shape::Gemini
               : item.find("call_id") ? Shape::OpenAiResponses
                                      : Shape::Anthropic;
    return std::nullopt;
}

/// A dispatcher might read any of the places where a name can stand, so all of them must agree.
void readName(const json::Value &item, ToolCall &call)
{
    std::vector<const json::Value *> names{&item["name"]};
    for (const std::string_view key : nestedCallKeys)
        names.push_back(&item[key]["name"]);
    std::erase_if(names, [](const json::Value *name) { return name->isNull(); });

    const bool readable = !names.empty() && !trimmed(names.front()->text()).empty();
    call.name = readable ? names.front()->text() : unnamedFunction;
    if (!readable)
        call.flaw = invalid("the tool call has no readable name").value();
    for (const json::Value *name : names) {
        if (readable && *name != *names.front())
            call.flaw = invalid("the tool call has two names that differ: " + quote(call.name) + " and "
                                + quote(json::plainText(*name)))
                            .value();
    }
}

ToolCall readCall(const json::Value &item, Shape shape, std::string text)
{
    ToolCall call{shape, std::move(text)};
    readName(item, call);
    const auto nested =
        std::ranges::find_if(nestedCallKeys, [&](std::string_view key) { return item[key].isObject(); });
    const bool isFlat =
        nested == nestedCallKeys.end() || (shape != Shape::Gemini && shape != Shape::OpenAiChat);
    const json::Value &body = isFlat ? item : item[*nested];
    call.id = (item.find("call_id") ? item["call_id"] : body.find("id") ? body["id"] : item["id"]).text();

    // A dispatcher might read any of the keys for arguments, so there may be only one.
    int argumentKeys = 0;
    for (const json::Value *holder :
         {&item, &item["function"], &item["custom"], &item["functionCall"], &item["function_call"]}) {
        for (const std::string_view key : {"input", "args", "arguments"}) {
            if (!(*holder)[key].isNull() && ++argumentKeys == 1)
                call.input = (*holder)[key];
        }
    }
    if (argumentKeys > 1 || !item["tool_calls"].items().empty())
        call.flaw = invalid("the tool call has more than one set of arguments").value();

    // Arguments that are not JSON stay text, in which a constraint finds no argument and so denies.
    if (argumentKeys == 1 && body["arguments"].isString()) {
        if (Result<json::Value> parsed = json::parse(call.input.text()))
            call.input = std::move(*parsed);
    }
    return call;
}

/// A whole message stands for the calls in it.
void readMessage(const json::Value &message, std::vector<ToolCall> &calls)
{
    for (const std::string_view key : {"content", "parts", "tool_calls"}) {
        for (const json::Value &item : message[key].items()) {
            if (const auto shape = key == "tool_calls" ? Shape::OpenAiChat : shapeOf(item))
                calls.push_back(readCall(item, *shape, json::write(item)));
        }
    }
}

} // namespace

Result<std::vector<ToolCall>> readToolCalls(std::string_view text)
{
    if (text.size() > maxCallBytes)
        return fail(callTooLarge());
    TW_ASSIGN(const std::vector<std::string_view> items, json::splitArray(text));
    std::vector<ToolCall> calls;
    for (const std::string_view itemText : items) {
        const Result<json::Value> strict = json::parse(itemText);
        TW_ASSIGN(const json::Value item, strict ? strict : json::parseStored(itemText));
        const auto first = std::ssize(calls);
        if (const auto shape = shapeOf(item))
            calls.push_back(readCall(item, *shape, std::string(itemText)));
        else
            readMessage(item, calls);
        for (auto call = calls.begin() + first; !strict && call != calls.end(); ++call)
            call->flaw = strict.error().within("the tool call cannot be read");
    }
    return calls;
}

json::Value errorResultFor(const ToolCall &call, const std::string &message)
{
    const json::Value id = call.id.empty() ? json::Value() : json::Value(call.id);
    switch (call.shape) {
    case Shape::Anthropic:
        return json::Object{
            {"type", "tool_result"}, {"tool_use_id", id}, {"content", message}, {"is_error", true}};
    case Shape::OpenAiChat:
        return json::Object{{"role", "tool"}, {"tool_call_id", id}, {"content", message}};
    case Shape::OpenAiResponses:
        return json::Object{{"type", "function_call_output"}, {"call_id", id}, {"output", message}};
    case Shape::OpenAiResponsesCustom:
        return json::Object{{"type", "custom_tool_call_output"}, {"call_id", id}, {"output", message}};
    case Shape::Gemini:
        break;
    }
    json::Object response{{"name", call.name}, {"response", json::Object{{"error", message}}}};
    if (!id.isNull())
        response.push_back({"id", id});
    return json::Object{{"functionResponse", std::move(response)}};
}

} // namespace tw
