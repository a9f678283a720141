#include "core/json/yaml.h"

#include "core/json/parse.h"

#include <yaml-cpp/yaml.h>

#include <QUtf8StringView>

#include <set>

namespace tw::json {
namespace {

Value yamlScalar(const YAML::Node &node)
{
    const std::string &text = node.Scalar();
    if (node.Tag() != "?")
        return text;
    if (const std::string word = lowered(text); word == "true" || word == "false")
        return word == "true";
    std::string digits = text.starts_with('+') ? text.substr(1) : text;
    if (!digits.starts_with('_'))
        std::erase(digits, '_');
    if (auto number = Number::parse(digits))
        return std::move(*number);
    return text;
}

/// yaml-cpp does not take a carriage return alone for a line end.
std::string withLineFeeds(std::string text)
{
    if (text.find('\n') == std::string::npos)
        std::ranges::replace(text, '\r', '\n');
    return text;
}

class YamlConverter {
public:
    explicit YamlConverter(Scalars scalars)
        : m_scalars(scalars)
    {
    }
    Result<Value> convert(const YAML::Node &node, int depth)
    {
        // Aliases can make a small file stand for an endless or enormous document.
        m_budget -= 64 + (node.IsScalar() ? std::ssize(node.Scalar()) : 0);
        if (depth > maxDepth || m_budget < 0)
            return fail(ErrorCode::TooLarge, "the YAML nests too deeply, or its aliases repeat too much");
        if (node.IsScalar())
            return m_scalars == Scalars::Typed ? yamlScalar(node) : node.Scalar();
        if (node.IsMap())
            return convertMap(node, depth);
        if (!node.IsSequence())
            return Value();
        Array items;
        for (const YAML::Node &item : node) {
            TW_ASSIGN(items.emplace_back(), convert(item, depth + 1));
        }
        return items;
    }

private:
    Result<Value> convertMap(const YAML::Node &node, int depth)
    {
        Object members;
        Array merged;
        std::set<std::string> keys;
        for (const auto &pair : node) {
            const std::string &key = pair.first.Scalar();
            TW_ASSIGN(Value value, convert(pair.second, depth + 1));
            if (!keys.insert(key).second)
                return invalid("line " + std::to_string(pair.first.Mark().line + 1) + ": duplicate key "
                               + quote(key));
            if (key == "<<")
                merged = value.array() ? *value.array() : Array(1, value);
            else
                members.push_back({key, std::move(value)});
        }
        for (const Value &source : merged) {
            if (!source.object())
                return invalid("line " + std::to_string(node.Mark().line + 1) + ": << must name a mapping");
            for (const Member &member : *source.object()) {
                if (keys.insert(member.key).second)
                    members.push_back(member);
            }
        }
        return members;
    }

    Scalars m_scalars;
    std::int64_t m_budget = 128'000'000;
};

} // namespace

int yamlLineOf(const std::string &text, const Strings &path)
{
    int line = 0;
    try {
        YAML::Node node = YAML::Load(withLineFeeds(text));
        for (const std::string &step : path) {
            int index = 0;
            const auto found = std::find_if(node.begin(), node.end(), [&](const auto &child) {
                return (node.IsMap() ? child.first.Scalar() : std::to_string(index++)) == step;
            });
            if (found == node.end())
                break;
            line = (node.IsMap() ? found->first.Mark() : found->Mark()).line;
            node.reset(node.IsMap() ? found->second : YAML::Node(*found));
        }
    } catch (const YAML::Exception &error) {
        line = error.mark.line;
    }
    return line + 1;
}

Result<Value> parseYaml(const std::string &text, Scalars scalars)
{
    if (!QUtf8StringView(text).isValidUtf8())
        return invalid("the text is not UTF-8");
    try {
        std::vector<YAML::Node> documents = YAML::LoadAll(withLineFeeds(text));
        const auto isFilled = [](const YAML::Node &document) { return !document.IsNull(); };
        if (std::ranges::count_if(documents, isFilled) > 1)
            return invalid("the file holds several YAML documents; only one can be read");
        const auto document = std::ranges::find_if(documents, isFilled);
        return document == documents.end() ? Value() : YamlConverter(scalars).convert(*document, 0);
    } catch (const YAML::Exception &error) {
        return invalid("line " + std::to_string(error.mark.line + 1) + ": not valid YAML: " + error.msg);
    }
}

} // namespace tw::json
