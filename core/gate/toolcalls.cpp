#include "core/gate/toolcalls.h"

#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/policy/toolkinds.h"

namespace tw {
namespace {

using Shape = ToolCall::Shape;

constexpr std::array<std::string_view, 4> nestedCallKeys{"function", "custom", "functionCall",
                                                         "function_call"};

/// A tool of OpenAI's whose calls have a type of their own and no name, and which the caller runs.
struct BuiltInTool {
    std::string_view type;
    std::string_view name;
    const char *kind;
};

constexpr auto builtInTools =
    std::to_array<BuiltInTool>({{"shell_call", "shell", kinds::shell},
                                {"local_shell_call", "local_shell", kinds::shell},
                                {"apply_patch_call", "apply_patch", kinds::fileWrite},
                                {"computer_call", "computer", kinds::other}});

const BuiltInTool *builtInToolOf(std::string_view type)
{
    const auto *found = std::ranges::find(builtInTools, type, &BuiltInTool::type);
    return found == builtInTools.end() ? nullptr : found;
}

bool isRunByProvider(const json::Value &item)
{
    return item["execution"] == "server"
           || isOneOf(item["type"].text(), {"web_search_call", "file_search_call", "code_interpreter_call",
                                            "image_generation_call", "mcp_call", "clock_call", "program",
                                            "server_tool_use", "mcp_tool_use"});
}

bool looksLikeCall(const json::Value &item)
{
    const std::string type = lowered(item["type"].text());
    const auto endsWithAny = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::any_of(endings, [&](std::string_view each) { return type.ends_with(each); });
    };
    if (item.find("role") || endsWithAny({"output", "result", "response"}) || isRunByProvider(item))
        return false;
    return endsWithAny({"call", "use", "request"})
           || std::ranges::any_of(item.members(),
                                  [](const json::Member &member) {
                                      return isOneOf(member.key, {"call_id", "toolCallId", "toolCall",
                                                                  "toolUse", "arguments", "args"});
                                  })
           || (item.find("name") && item.find("input"));
}

std::optional<Shape> shapeOf(const json::Value &item)
{
    const std::string_view type = item["type"].text();
    if (type == "tool_use")
        return Shape::Anthropic;
    if (type == "function_call" || type == "custom_tool_call" || builtInToolOf(type))
        return Shape::OpenAiResponses;
    if (!item["functionCall"].isNull() || !item["function_call"].isNull())
        return Shape::Gemini;
    if (type == "function" || type == "custom" || !item["function"].isNull())
        return Shape::OpenAiChat;
    if (!item.find("type") && !item.find("role") && item.find("name"))
        return item.find("args")      ? Shape::Gemini
               : item.find("call_id") ? Shape::OpenAiResponses
                                      : Shape::Anthropic;
    return looksLikeCall(item) ? std::optional(Shape::Unknown) : std::nullopt;
}

/// A dispatcher might read any of the places where a name can stand, so all of them must agree.
void readName(const json::Value &item, ToolCall &call)
{
    const BuiltInTool *builtIn = builtInToolOf(call.type);
    const json::Value impliedName = builtIn ? json::Value(builtIn->name) : json::Value();
    std::vector<const json::Value *> names{&impliedName, &item["name"]};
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

void readBuiltInArguments(const json::Value &item, ToolCall &call)
{
    const auto only = [&](const char *key) { return json::Object{{key, item[key]}}; };
    const bool hasOtherArguments = !call.input.isNull();
    call.input = call.type == "apply_patch_call" ? only("operation")
                 : item["actions"].isNull()      ? item["action"]
                                                 : only("actions");
    const std::span<const json::Value> commands = call.input["commands"].items();
    const bool isReadable = call.type == "shell_call"
                                ? !commands.empty() && std::ranges::all_of(commands, &json::Value::isString)
                                : call.input.isObject();
    if (hasOtherArguments || (!item["action"].isNull() && call.input != item["action"]))
        call.flaw = invalid("the tool call has more than one set of arguments").value();
    else if (!isReadable)
        call.flaw = invalid("the " + call.type + " has no readable action").value();
}

ToolCall readCall(const json::Value &item, Shape shape, std::string text)
{
    ToolCall call{.shape = shape,
                  .text = std::move(text),
                  .type = std::string(item["type"].text()),
                  .nameSpace = std::string(item["namespace"].text())};
    readName(item, call);
    if (!item["namespace"].isNull() && !item["namespace"].isString())
        call.flaw = invalid("the tool call's namespace is not text").value();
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
    if (builtInToolOf(call.type))
        readBuiltInArguments(item, call);
    if (shape == Shape::Unknown) {
        call.name = call.name == unnamedFunction && !call.type.empty() ? call.type : call.name;
        call.flaw = invalid(call.type.empty() ? "the tool call is of a kind that is not known"
                                              : quote(call.type) + " is a kind of call that is not known")
                        .value();
    }
    return call;
}

/// A whole message or response stands for the calls in it.
void readMessage(const json::Value &message, std::vector<ToolCall> &calls)
{
    for (const json::Value &choice : message["choices"].items())
        readMessage(choice["message"], calls);
    for (const json::Value &candidate : message["candidates"].items())
        readMessage(candidate["content"], calls);
    for (const std::string_view key : {"content", "parts", "output", "tool_calls"}) {
        for (const json::Value &item : message[key].items()) {
            if (const auto shape = key == "tool_calls" ? Shape::OpenAiChat : shapeOf(item))
                calls.push_back(readCall(item, *shape, json::write(item)));
        }
    }
}

json::Value responsesErrorFor(const ToolCall &call, const json::Value &id, const std::string &message)
{
    const std::string type = call.type.ends_with("_call") ? call.type : "function_call";
    json::Value item = json::Object{{"type", type + "_output"}, {"call_id", id}, {"output", message}};
    if (type == "shell_call") {
        const json::Object failure{{"stdout", ""},
                                   {"stderr", message},
                                   {"outcome", json::Object{{"type", "exit"}, {"exit_code", 1}}}};
        return item.with(
            "output", json::Array(std::max<std::size_t>(1, call.input["commands"].items().size()), failure));
    }
    if (type == "local_shell_call")
        return json::Object{{"type", item["type"]}, {"id", id}, {"output", message}};
    if (type == "apply_patch_call")
        return item.with("status", "failed");
    // Its output has no place for words.
    if (type == "computer_call")
        return item.with("output", json::Object{{"type", "computer_screenshot"}})
            .with("status", "incomplete");
    return item;
}

} // namespace

std::string ToolCall::target() const
{
    const std::string_view server = serverOfNamespace(nameSpace);
    return server.empty() ? nameSpace : std::string(server);
}

std::vector<Call> ToolCall::calls(Call origin) const
{
    Call call = std::move(origin);
    call.function = name;
    call.input = input;
    call.callId = id;
    call.target = target();
    if (call.target != nameSpace)
        identifyMcpTool(call, target(), name);
    if (const BuiltInTool *builtIn = builtInToolOf(type))
        call.targetTags = Strings{builtIn->kind};
    if (type != "shell_call" || flaw)
        return {std::move(call)};
    // Each runs in a shell of its own. Joined, one's open quote or here-document could hide the next.
    std::vector<Call> each;
    for (const json::Value &command : input["commands"].items())
        each.emplace_back(call).input = json::Object{{"command", command}};
    return each;
}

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
    case Shape::Unknown:
        return responsesErrorFor(call, id, message);
    case Shape::Gemini:
        break;
    }
    json::Object response{{"name", call.name}, {"response", json::Object{{"error", message}}}};
    if (!id.isNull())
        response.push_back({"id", id});
    return json::Object{{"functionResponse", std::move(response)}};
}

} // namespace tw
