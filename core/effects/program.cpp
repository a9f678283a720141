#include "core/effects/program.h"

#include "core/json/objectreader.h"

namespace tw::effects {
namespace {

Strings takeWords(json::ObjectReader &reader, std::string_view key, std::string_view separators = " ")
{
    std::string text;
    reader.read(key, text);
    return splitAt(text, separators);
}

std::vector<Strings> takeGroups(json::ObjectReader &reader, std::string_view key)
{
    std::vector<Strings> groups;
    for (const std::string &group : takeWords(reader, key))
        groups.push_back(splitAt(group, "|"));
    return groups;
}

bool isSelector(std::string_view atom)
{
    const std::size_t dollar = atom.find('$');
    if (dollar > 1)
        return true;
    atom.remove_prefix(dollar + 1);
    atom.remove_suffix(atom.ends_with("..") ? 2 : 0);
    return parseInteger(atom).value_or(-1) >= 0
           || isOneOf(atom.substr(0, atom.find('/')), {"*", "last", "sources", "PROJECT", "TEMP"});
}

Result<Step> parseStep(std::string_view text)
{
    Strings words = splitAt(text, " ");
    if (words.empty() || words.size() > 3)
        return invalid(quote(text) + " is not a verb with at most two selectors");
    words.resize(3);
    Step step{.first = splitAt(words[1], "|"), .second = splitAt(words[2], "|")};
    if (const std::optional<EffectKind> effect = storedEnum<EffectKind>(words[0]))
        step.verb = *effect;
    else if (const std::optional<Flow> flow = storedEnum<Flow>(words[0]))
        step.verb = *flow;
    else
        return invalid(quote(words[0]) + " is neither an effect nor one of "
                       + joined(EnumNames<Flow>::names, ", "));
    for (const std::string &atom : splitAt(words[1] + '|' + words[2], "|")) {
        if (!isSelector(atom))
            return invalid(quote(atom) + " is not a selector such as $1, $2.., $*, $last or $sources");
    }
    if (step.first.empty()
        && isOneOf(words[0], {"file.read", "file.write", "file.delete", "copy", "move", "mirror", "save",
                              "append", "run", "as", "shell", "script", "sql"}))
        return invalid(quote(words[0]) + " needs a selector, such as $1");
    return step;
}

Result<ProgramRule> programRuleFromJson(const json::Value &object)
{
    json::ObjectReader reader(object);
    ProgramRule rule{.command = takeGroups(reader, "command"),
                     .with = takeGroups(reader, "with"),
                     .without = takeWords(reader, "without", " |"),
                     .valued = takeWords(reader, "valued")};
    for (const std::string &text : takeWords(reader, "does", ";")) {
        if (Result<Step> step = parseStep(text))
            rule.steps.push_back(std::move(*step));
        else
            reader.refuse("does", step.error().message);
    }
    reader.read("says", rule.says);
    reader.read("advice", rule.advice);
    reader.read("example", rule.example);
    TW_TRY(reader.finish());
    return rule;
}

} // namespace

Strings splitAt(std::string_view text, std::string_view separators)
{
    Strings pieces;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, at), text.size());
        if (end > at)
            pieces.emplace_back(text.substr(at, end - at));
        at = end + 1;
    }
    return pieces;
}

Result<Program> programFromJson(const json::Value &entry)
{
    const json::Value whole = entry.isArray() ? json::Object{{"rules", entry}} : entry;
    json::ObjectReader reader(whole);
    Program program{.valued = takeWords(reader, "valued"),
                    .leading = takeWords(reader, "leading"),
                    .folder = takeWords(reader, "folder"),
                    .harmless = takeWords(reader, "harmless")};
    program.leading.insert(program.leading.end(), program.folder.begin(), program.folder.end());
    reader.read("one_dash", program.hasOneDash);
    reader.read("ignore_case", program.ignoresCase);
    const json::Value &rules = reader.take("rules");
    if (!rules.isArray())
        reader.refuse("rules", "must be a list");
    TW_TRY(reader.finish());
    for (const json::Value &object : rules.items()) {
        Result<ProgramRule> rule = programRuleFromJson(object);
        if (!rule) {
            Error error = rule.error();
            error.field =
                (entry.isArray() ? "" : "rules/") + std::to_string(program.rules.size()) + '/' + error.field;
            return fail(std::move(error));
        }
        program.rules.push_back(std::move(*rule));
    }
    return program;
}

} // namespace tw::effects
