#include "core/effects/inlinescript.h"

#include <algorithm>
#include <map>

namespace tw::effects {
namespace {

using shell::Word;
using shell::Words;

Word variableWord(const std::string &name)
{
    Word word;
    word.append("${" + name + '}', Word::Expansion);
    return word;
}

Word concatenated(const Word &a, std::string_view between, const Word &b)
{
    // Doubling a variable again and again must not fill the memory.
    constexpr std::size_t longest = 1 << 16;
    if (a.text.size() + b.text.size() > longest)
        return unknownWord();
    return {a.text + std::string(between) + b.text,
            a.origins + std::string(between.size(), Word::Quoted) + b.origins};
}

bool isInScriptName(unsigned char c)
{
    return std::isalnum(c) != 0 || c == '_' || c == '$';
}

class ScriptReader {
public:
    explicit ScriptReader(std::string_view text)
        : m_text(text)
    {
    }

    std::vector<ScriptCall> read()
    {
        while (skipBlanks(), !m_text.empty()) {
            const std::size_t before = m_text.size();
            readExpression();
            m_text.remove_prefix(m_text.size() == before ? 1 : 0);
        }
        return std::move(m_calls);
    }

private:
    struct Value {
        Word word = unknownWord();
        Words items; ///< Of a list.
        bool isPath = false;
    };

    char peek() const { return m_text.empty() ? '\0' : m_text.front(); }
    bool take(std::string_view text)
    {
        return m_text.starts_with(text) && (m_text.remove_prefix(text.size()), true);
    }
    void skipTo(std::size_t at) { m_text.remove_prefix(std::min(at, m_text.size())); }

    void skipBlanks()
    {
        skipTo(m_text.find_first_not_of(m_depth > 1 ? " \t\r\n" : " \t\r"));
        // With spaces around it, `//` is more often Python's division, which hides only the rest of its line.
        if (peek() == '#' || m_text.starts_with("//"))
            skipTo(m_text.find('\n'));
    }

    std::string_view takeName()
    {
        const std::string_view name(m_text.begin(), std::ranges::find_if_not(m_text, isInScriptName));
        m_text.remove_prefix(name.size());
        return name;
    }

    Value readExpression()
    {
        constexpr int deepest = 64;
        Value value;
        if (++m_depth <= deepest) {
            value = readOperand();
            while (skipBlanks(), peek() == '+' || (peek() == '/' && value.isPath)) {
                const bool joinsPath = take("/") || !take("+");
                value = {concatenated(value.word, joinsPath ? "/" : "", readOperand().word), {}, joinsPath};
            }
        }
        --m_depth;
        return value;
    }

    Value readOperand()
    {
        skipBlanks();
        Value value;
        std::string name;
        if (peek() == '"' || peek() == '\'' || peek() == '`') {
            value.word = readString(peek() == '`');
        } else if (take("(") || take("[")) {
            value.items = readArguments();
            value.word = value.items.size() == 1 ? value.items.front() : unknownWord();
            value.isPath = value.items.size() == 1 && contains(value.word.text, "/");
        } else if (take("{")) {
            value.word = readArguments().empty() ? Word::literal("{}") : unknownWord();
        } else if (name = takeName(); name.empty()) {
            return value;
        } else if (name.size() <= 2 && (peek() == '"' || peek() == '\'')) {
            value.word = readString(contains(lowered(std::exchange(name, {})), "f"));
        } else if (skipBlanks(), !m_text.starts_with("==") && !m_text.starts_with("=>") && take("=")) {
            return readAssignment(name);
        } else if (name == "for") {
            readLoop();
            return value;
        } else if (const auto known = m_variables.find(name); known != m_variables.end()) {
            value = known->second;
        }
        return readSuffixes(std::move(value), std::move(name));
    }

    Value readAssignment(const std::string &name)
    {
        const bool isArgument = m_depth > 1;
        Value value = readExpression();
        if (!isArgument || m_isInBraces)
            m_variables[name] = value;
        return {concatenated(Word::literal("--" + name), "=", value.word)};
    }

    /// A loop's variable stands for the first of its literals.
    void readLoop()
    {
        const std::string name(takeName());
        skipBlanks();
        if (!take("in "))
            return;
        const Value list = readExpression();
        m_variables[name] = {list.items.empty() ? list.word : list.items.front(), {}, list.isPath};
    }

    Value readSuffixes(Value value, std::string name)
    {
        std::string owner;
        while (true) {
            const bool isEnvironment = isOneOf(name, {"environ", "env", "ENV"})
                                       && (name == "ENV" || isOneOf(owner, {"os", "process", "Deno", "Bun"}));
            if (isEnvironment)
                value = {variableWord("*")};
            if (take(".") || take("?.") || take("::")) {
                owner = std::exchange(name, takeName());
                if (isEnvironment && peek() != '(')
                    value = {variableWord(name)};
                else if (peek() != '(')
                    value = name == "parent"
                                ? Value{concatenated(value.word, "/", Word::literal("..")), {}, true}
                                : Value();
            } else if (take("(")) {
                Words arguments = readArguments();
                const bool isModule = name == "require" && arguments.size() == 1;
                std::string module =
                    isModule ? arguments[0].text.substr(arguments[0].text.find(':') + 1) : "";
                value = call(owner, name, value, std::move(arguments));
                name += "()";
                if (isModule)
                    name = std::move(module);
                owner.clear();
            } else if (take("[")) {
                const Words key = readArguments();
                value = {isEnvironment && key.size() == 1 ? variableWord(key[0].text) : unknownWord()};
                name.clear();
            } else {
                // Ruby calls need no parentheses.
                if (!owner.empty() && name.ends_with("_all"))
                    m_calls.push_back({owner.append(".").append(name), {}});
                return value;
            }
        }
    }

    Value call(const std::string &owner, const std::string &name, const Value &receiver, Words arguments)
    {
        const bool isJoin = isOneOf(name, {"Path", "joinpath"})
                            || (isOneOf(name, {"join", "resolve"}) && isOneOf(owner, {"path", "File"}));
        if (receiver.isPath)
            arguments.insert(arguments.begin(), receiver.word);
        if (isOneOf(name, {"home", "homedir"}))
            return {variableWord("HOME"), {}, true};
        if (isOneOf(name, {"cwd", "getcwd"}))
            return {Word::literal("."), {}, true};
        if (isOneOf(name, {"mkdtemp", "mkdtempSync", "gettempdir", "tmpdir"}))
            return {
                concatenated(variableWord("TMPDIR"), "/", Word::literal(name.starts_with("mk") ? "tmp" : "")),
                {},
                true};
        if (arguments.empty() && isOneOf(name, {"items", "copy", "to_h"}))
            return {receiver.word};
        if (!arguments.empty() && (name == "getenv" || (name == "get" && owner == "environ")))
            return {variableWord(arguments.front().text)};
        if (!arguments.empty()
            && (isJoin || (receiver.isPath && isOneOf(name, {"glob", "rglob", "iterdir"})))) {
            Word path = arguments.front();
            for (const Word &more : std::span(arguments).subspan(1))
                path = concatenated(path, "/", more);
            return {name == "iterdir" ? concatenated(path, "/", Word::literal("*")) : path, {}, true};
        }
        if (!arguments.empty()
            && isOneOf(name, {"expanduser", "expand_path", "expandvars", "abspath", "resolve", "glob", "str",
                              "dict", "dumps", "stringify"})) {
            return {arguments.front(), {}, receiver.isPath};
        }
        if (!name.empty())
            m_calls.push_back({receiver.isPath ? "Path." + name
                               : owner.empty() ? name
                                               : owner + '.' + name,
                               std::move(arguments)});
        return {};
    }

    /// Up to the closing bracket. A list among them gives its items.
    Words readArguments()
    {
        const bool wasInBraces = std::exchange(m_isInBraces, *(m_text.data() - 1) == '{');
        ++m_depth;
        Words arguments;
        bool startsArgument = true;
        while (skipBlanks(), !m_text.empty() && !take(")") && !take("]") && !take("}")) {
            const std::size_t before = m_text.size();
            const bool isList = peek() == '[';
            Value value = readExpression();
            if (m_text.size() == before) {
                startsArgument = peek() == ',';
                m_text.remove_prefix(1);
            } else if (!std::exchange(startsArgument, false)) {
                // What is more than one expression, such as `a % b`, is not known.
                if (!arguments.empty())
                    arguments.back() = unknownWord();
            } else if (isList || value.items.size() > 1) {
                std::ranges::move(value.items, std::back_inserter(arguments));
            } else {
                arguments.push_back(std::move(value.word));
            }
        }
        --m_depth;
        m_isInBraces = wasInBraces;
        return arguments;
    }

    Word readString(bool isTemplate)
    {
        const std::string triple(3, peek());
        const std::string closer = m_text.starts_with(triple) ? triple : triple.substr(2);
        const bool endsWithLine = closer.size() == 1 && closer != "`";
        take(closer);
        Word word;
        while (!m_text.empty() && !take(closer) && !(endsWithLine && peek() == '\n')) {
            if (isTemplate && (closer == "`" ? take("${") : !take("{{") && take("{"))) {
                const Word inner = readExpression().word;
                word.text += inner.text;
                word.origins += inner.origins;
                take("}");
            } else if (closer == "\"" && take("$ENV{")) {
                word.append(variableWord(std::string(takeName())).text, Word::Expansion);
                take("}");
            } else if (take("\\n")) {
                word.append("\n", Word::Quoted);
            } else if (take("\\"); !m_text.empty()) {
                word.append(m_text.substr(0, 1), Word::Quoted);
                m_text.remove_prefix(1);
            }
        }
        // Some languages fill the home folder in themselves, and in the others that is what was meant.
        if (word.text.starts_with('~'))
            word.origins.front() = Word::Plain;
        return word;
    }

    std::string_view m_text;
    std::vector<ScriptCall> m_calls;
    std::map<std::string, Value> m_variables;
    int m_depth = 0;
    bool m_isInBraces = false;
};

} // namespace

Word unknownWord()
{
    return variableWord("?");
}

std::vector<ScriptCall> callsOfScript(std::string_view text)
{
    return ScriptReader(text).read();
}

} // namespace tw::effects
