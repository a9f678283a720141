#include "core/shell/powershell.h"

namespace tw::shell {
namespace {

class PowerShellParser {
public:
    PowerShellParser(std::string_view text, Allowance &allowance)
        : m_text(text)
        , m_allowance(allowance)
    {
    }

    Script readAll()
    {
        if ((m_allowance.bytes -= std::ssize(m_text)) < 0)
            refuse("it repeats too much of itself in nested scripts");
        readStatements('\0', {});
        return std::move(m_script);
    }

private:
    struct Streams {
        std::size_t readsFrom = 0;
        std::size_t writesTo = 0;
        bool isConditional = false;
    };

    bool atEnd() const { return m_at >= m_text.size(); }
    char peek() const { return atEnd() ? '\0' : m_text[m_at]; }
    bool seesOneOf(std::string_view characters) const { return characters.find(peek()) < characters.size(); }
    bool sees(std::string_view text) const { return m_text.substr(m_at).starts_with(text); }
    bool take(std::string_view text) { return sees(text) && (m_at += text.size(), true); }
    std::string_view takeUntil(std::size_t end)
    {
        const std::size_t start = std::exchange(m_at, std::min(end, m_text.size()));
        return m_text.substr(start, m_at - start);
    }

    void refuse(std::string problem)
    {
        if (m_script.problem.empty())
            m_script.problem = std::move(problem);
        m_at = m_text.size();
    }

    void skipBlanks()
    {
        while (take(" ") || take("\t") || take("\r") || take("`\n") || take("`\r\n")
               || (take("<#") && (takeUntil(m_text.find("#>", m_at)), take("#>")))) {}
        if (peek() == '#')
            takeUntil(m_text.find('\n', m_at));
    }

    void add(Command command, const Streams &streams)
    {
        command.readsFrom = streams.readsFrom;
        command.readsPipe = streams.readsFrom != 0;
        command.writesTo = streams.writesTo;
        command.isConditional = streams.isConditional;
        command.chain = m_chain;
        m_script.commands.push_back(std::move(command));
    }

    void readStatements(char closer, const Streams &streams)
    {
        if (++m_allowance.depth > Allowance::maxDepth)
            refuse("it nests deeper than the limit of 64 levels");
        for (skipBlanks(); !atEnd() && !seesOneOf(")}"); skipBlanks()) {
            if (take(";") || take("\n") || take("||"))
                ++m_chain;
            else if (!take("&&"))
                readStatement(streams);
        }
        if (closer == '\0' ? !atEnd() : !take({&closer, 1}))
            refuse(atEnd() ? "a bracket is not closed" : "a bracket is out of place");
        --m_allowance.depth;
    }

    void readStatement(const Streams &streams)
    {
        const std::size_t start = m_at;
        if (take("$")) {
            const std::string name = readName();
            skipBlanks();
            const std::string rest = lowered(m_text.substr(m_at, 3));
            if (rest == "in " || take("=") || take("+="))
                return readAssignment(name, rest == "in " && (m_at += 3, true), streams);
        }
        m_at = start;
        readPipeline(streams);
    }

    void readAssignment(const std::string &name, bool isLoop, const Streams &streams)
    {
        const std::size_t start = m_at;
        const std::size_t stream = m_script.streamCount++;
        readPipeline({streams.readsFrom, stream, streams.isConditional});
        Word value;
        addSubstitution(value, "$(" + std::string(m_text.substr(start, m_at - start)) + ')', stream);
        if (isLoop)
            return add({.operands = {value}, .loopVariable = name}, streams);
        Word assignment;
        assignment.append(name + '=', Word::Plain);
        assignment.append(value.text, Word::Expansion);
        add({.words = {assignment}}, streams);
    }

    void readPipeline(Streams streams)
    {
        while (true) {
            const std::size_t first = m_script.commands.size();
            readCommand(streams);
            if (sees("||") || !take("|"))
                return;
            streams.readsFrom = m_script.streamCount++;
            for (Command &each : std::span(m_script.commands).subspan(first))
                each.writesTo = each.writesTo == streams.writesTo ? streams.readsFrom : each.writesTo;
            for (skipBlanks(); take("\n"); skipBlanks()) {}
        }
    }

    void readCommand(const Streams &streams)
    {
        skipBlanks();
        const bool isCalled = take("& ") || take(". ") || (!sees("&&") && take("&"));
        const bool isValue = !isCalled && seesOneOf("$\"'(@[-!0123456789");
        Command command;
        if (isValue)
            command.words.push_back(Word::literal("write-output"));
        for (skipBlanks(); !atEnd() && !seesOneOf(";\n|)}") && !sees("&&"); skipBlanks()) {
            if (take(","))
                for (skipBlanks(); take("\n"); skipBlanks()) {}
            else if (take("{"))
                readBlock(command, streams);
            else if (!readRedirection(command, streams))
                command.words.push_back(readWord(streams));
        }
        const bool isBlock = !command.words.empty()
                             && isOneOf(lowered(command.words.front().text),
                                        {"if", "elseif", "else", "foreach", "for", "while", "do", "try",
                                         "catch", "finally", "switch", "function", "param"});
        if (!isBlock && !command.words.empty())
            add(std::move(command), streams);
    }

    void readBlock(const Command &holder, Streams streams)
    {
        // What a filter's block gives is a test's result, and no output.
        if (!holder.words.empty()
            && isOneOf(lowered(holder.words.front().text), {"where-object", "where", "?", "sort-object"}))
            streams.writesTo = m_script.streamCount++;
        streams.isConditional = true;
        readStatements('}', streams);
    }

    bool readRedirection(Command &command, const Streams &streams)
    {
        const bool isNumbered = seesOneOf("123456*") && m_text.substr(m_at + 1, 1) == ">";
        if (!isNumbered && peek() != '>')
            return false;
        const bool takesOutput = seesOneOf(">1*");
        m_at += isNumbered ? 2 : 1;
        const bool appends = take(">");
        skipBlanks();
        if (take("&1") || take("&2"))
            return true;
        const Word file = readWord(streams);
        command.redirections.push_back(
            {file.text == "${null}" ? Word::literal("/dev/null") : file, true, takesOutput, appends});
        return true;
    }

    Word readWord(const Streams &streams)
    {
        Word word{.hasDoubleQuotes = true};
        const bool startsWithType = peek() == '[';
        while (!atEnd() && !seesOneOf(" \t\r\n;|,){}>") && !sees("&&")) {
            if (peek() == '(' && !word.text.empty()
                && isOneOf(lowered(word.text), {"if", "foreach", "while"}))
                break;
            if (startsWithType && contains(word.text, "]::") && take("("))
                word = readMethodCall(word, streams);
            else if (sees("@'\n") || sees("@'\r") || sees("'"))
                readSingleQuoted(word);
            else if (sees("@\"\n") || sees("@\"\r") || sees("\""))
                readDoubleQuoted(word, streams);
            else if (take("`"))
                word.append(takeUntil(m_at + 1), Word::Quoted);
            else if (sees("(") || sees("@(") || sees("@{"))
                readGroup(word, streams);
            else if (!readVariable(word, streams))
                word.append(take("\\") ? "/" : takeUntil(m_at + 1), Word::Plain);
        }
        if (--m_allowance.words < 0)
            refuse("it has more than the limit of 100,000 words");
        return word;
    }

    Word readMethodCall(const Word &method, const Streams &streams)
    {
        if (++m_allowance.depth > Allowance::maxDepth)
            refuse("it nests deeper than the limit of 64 levels");
        const std::size_t start = m_at;
        std::string name = lowered(method.text);
        if (name.starts_with("[system."))
            name.erase(1, std::string_view("system.").size());
        Command call{.words = {Word::literal(name)}};
        while (skipBlanks(), !atEnd() && !take(")")) {
            if (take("{"))
                readStatements('}', streams);
            else if (seesOneOf("\n;|,}>&"))
                ++m_at;
            else
                call.words.push_back(readWord(streams));
        }
        const std::size_t stream = m_script.streamCount++;
        add(std::move(call), {0, stream, streams.isConditional});
        --m_allowance.depth;
        Word result;
        addSubstitution(result, "$(" + name + '(' + std::string(m_text.substr(start, m_at - start)) + ')',
                        stream);
        return result;
    }

    void readGroup(Word &word, const Streams &streams)
    {
        const bool isTable = sees("@{");
        m_at += sees("(") ? 1 : 2;
        const std::size_t start = m_at;
        const std::size_t stream = m_script.streamCount++;
        readStatements(isTable ? '}' : ')', {streams.readsFrom, stream, streams.isConditional});
        addSubstitution(word, "$(" + std::string(m_text.substr(start, m_at - start)), stream);
    }

    void addSubstitution(Word &word, std::string text, std::size_t stream)
    {
        if ((m_allowance.bytes -= std::ssize(text)) < 0)
            return refuse("it repeats too much of itself in nested scripts");
        word.append(text, Word::Expansion);
        m_script.substitutions.push_back({std::move(text), stream});
    }

    /// After the `$`.
    std::string readName()
    {
        const bool isBraced = take("{");
        const auto isInName = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
        const bool isOfEnvironment = lowered(m_text.substr(m_at, 4)) == "env:";
        m_at += isOfEnvironment ? 4 : 0;
        std::string name(takeUntil(isBraced ? m_text.find('}', m_at)
                                            : std::find_if_not(m_text.begin() + m_at, m_text.end(), isInName)
                                                  - m_text.begin()));
        m_at += isBraced && !atEnd() ? 1 : 0;
        const bool isUpper = isOfEnvironment || isOneOf(lowered(name), {"home", "pwd"});
        for (char &each : name)
            each = char(isUpper ? std::toupper(std::uint8_t(each)) : std::tolower(std::uint8_t(each)));
        return name;
    }

    bool readVariable(Word &word, const Streams &streams)
    {
        if (sees("$(")) {
            readGroup(word, streams);
        } else if (take("$")) {
            const std::string name = readName();
            word.append(name.empty() ? "$" : "${" + name + '}',
                        name.empty() ? Word::Quoted : Word::Expansion);
            // These members of a file stand for the file.
            std::ignore = take(".FullName") || take(".Path");
        } else {
            return false;
        }
        return true;
    }

    void readSingleQuoted(Word &word)
    {
        const std::string_view closer = take("@") ? "\n'@" : "'";
        while (take("'")) {
            word.append(takeUntil(m_text.find(closer, m_at)), Word::Quoted);
            if (!take(closer))
                return refuse("a single quote is not closed");
            if (peek() == '\'')
                word.append("'", Word::Quoted);
        }
    }

    void readDoubleQuoted(Word &word, const Streams &streams)
    {
        const std::string_view closer = take("@") ? "\n\"@" : "\"";
        for (++m_at; !atEnd();) {
            if (take("\"\""))
                word.append("\"", Word::Quoted);
            else if (take(closer))
                return;
            else if (take("`"))
                word.append(take("n") ? "\n" : takeUntil(m_at + 1), Word::Quoted);
            else if (!readVariable(word, streams))
                word.append(takeUntil(m_at + 1), Word::Quoted);
        }
        refuse("a double quote is not closed");
    }

    std::string_view m_text;
    std::size_t m_at = 0;
    std::size_t m_chain = 0;
    Script m_script;
    Allowance &m_allowance;
};

} // namespace

Script parsePowerShell(std::string_view line, Allowance &allowance)
{
    return PowerShellParser(line, allowance).readAll();
}

} // namespace tw::shell
