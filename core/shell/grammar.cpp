#include "core/shell/parser.h"
#include "core/shell/powershell.h"

namespace tw::shell {

Script parse(std::string_view line, Allowance &allowance, Dialect dialect)
{
    if (dialect == Dialect::PowerShell)
        return parsePowerShell(line, allowance);
    Script script;
    Parser(line, script, allowance, dialect).readAll();
    // Shells differ on whether a zero byte ends the line or is dropped.
    if (script.problem.empty() && line.find('\0') != std::string_view::npos)
        script.problem = "it holds a zero byte";
    return script;
}

Parser::Level::Level(Parser &parser)
    : m_parser(parser)
    , m_outer(parser.m_context)
{
    if (++parser.m_allowance.depth > Allowance::maxDepth)
        parser.refuse("it nests deeper than the limit of 64 levels");
}

Parser::Level::~Level()
{
    --m_parser.m_allowance.depth;
    m_parser.m_context = m_outer;
}

void Parser::refuse(std::string problem)
{
    if (m_script.problem.empty())
        m_script.problem = std::move(problem);
    m_at = m_text.size();
}

void Parser::spend(std::size_t bytes)
{
    if ((m_allowance.bytes -= std::int64_t(bytes)) < 0)
        refuse("it repeats too much of itself in nested scripts");
}

bool Parser::seesKeyword(std::string_view keyword) const
{
    return sees(keyword)
           && (m_at + keyword.size() == m_text.size()
               || wordEnders.find(peek(keyword.size())) != std::string_view::npos);
}

bool Parser::takeKeyword(std::string_view keyword)
{
    skipBlanks();
    return seesKeyword(keyword) && take(keyword);
}

void Parser::expectKeyword(std::string_view keyword)
{
    if (!takeKeyword(keyword))
        refuse(quote(keyword) + " is missing");
}

void Parser::skipBlanks()
{
    while (take(" ") || take("\t") || take("\\\n")) {}
    if (peek() == '#')
        m_at = std::min(m_text.find('\n', m_at), m_text.size());
}

void Parser::skipLines()
{
    for (skipBlanks(); take("\n"); skipBlanks())
        readHereDocuments();
}

void Parser::add(Command command)
{
    command.scope = m_context.scope;
    command.chain = m_chain;
    command.isConditional = m_context.isConditional;
    command.loopScope = m_context.loopScope;
    command.readsFrom = command.readsFrom != 0 ? command.readsFrom : m_context.readsFrom;
    command.writesTo = m_context.writesTo;
    command.readsPipe |= m_context.readsPipe && !command.hereText;
    m_script.commands.push_back(std::move(command));
}

void Parser::readAll()
{
    const Level level(*this);
    spend(m_text.size());
    readList();
    if (!atEnd())
        refuse(quote(firstBytes(m_text.substr(m_at), 12)) + " is out of place");
}

void Parser::readList()
{
    constexpr std::array<std::string_view, 8> closers{"}",  "then", "else", "elif",
                                                      "fi", "do",   "done", "esac"};
    for (skipLines(); !atEnd(); skipLines()) {
        if (peek() == ')' || sees(";;") || sees(";&")
            || (m_dialect != Dialect::Fish
                && std::ranges::any_of(closers, std::bind_front(&Parser::seesKeyword, this))))
            return;
        const std::size_t first = m_script.commands.size();
        readAndOr();
        ++m_chain;
        if (take("&")) {
            for (Command &command : std::span(m_script.commands).subspan(first))
                command.isConditional = true;
        } else if (peek() != '\n' && (sees(";;") || sees(";&") || !take(";"))) {
            return;
        }
    }
}

void Parser::readAndOr()
{
    const Level level(*this);
    for (readPipeline(); sees("&&") || sees("||"); readPipeline()) {
        m_chain += sees("||") ? 1 : 0;
        m_at += 2;
        m_context.isConditional = true;
        skipLines();
    }
}

void Parser::readPipeline()
{
    while (takeKeyword("!")) {}
    const std::size_t first = m_script.commands.size();
    const bool readsPipe = m_context.readsPipe;
    const std::size_t readsFrom = m_context.readsFrom;
    std::size_t stage = first;
    bool isPiped = false;
    for (readCommand(); peek() == '|' && peek(1) != '|'; readCommand()) {
        m_at += sees("|&") ? 2 : 1;
        skipLines();
        m_context.readsPipe = isPiped = true;
        m_context.readsFrom = m_script.streamCount++;
        for (; stage < m_script.commands.size(); ++stage) {
            if (std::size_t &writesTo = m_script.commands[stage].writesTo; writesTo == m_context.writesTo)
                writesTo = m_context.readsFrom;
        }
    }
    m_context.readsFrom = readsFrom;
    m_context.readsPipe = readsPipe;
    // Each side of a pipe is a subshell in some shells, and not in others.
    for (Command &command : std::span(m_script.commands).subspan(isPiped ? first : m_script.commands.size()))
        command.isConditional = true;
    m_chain += isPiped ? 1 : 0;
}

void Parser::readCommand()
{
    skipBlanks();
    const std::size_t first = m_script.commands.size();
    if (!(m_dialect == Dialect::Fish ? readFishKeywords() : readCompound()))
        return readSimple();

    const std::size_t end = m_script.commands.size();
    Command group;
    while (readRedirection(group)) {}
    for (Command &inner : std::span(m_script.commands).subspan(first, end - first)) {
        inner.readsPipe |= group.readsPipe;
        inner.readsFrom = inner.readsFrom != 0 ? inner.readsFrom : group.readsFrom;
        const bool readsLines = std::ranges::count(inner.words, "read", &Word::text) > 0;
        if (readsLines && !inner.loopInput && !group.redirections.empty()
            && !group.redirections.front().writes)
            inner.loopInput = group.redirections.front().file;
        inner.hereText = inner.hereText ? inner.hereText : group.hereText;
    }
    if (!group.redirections.empty())
        add(std::move(group));
}

bool Parser::readCompound()
{
    // Before a simple command, `time` and `coproc` are read as the wrappers that they are.
    const std::size_t start = m_at;
    if (takeKeyword("time"))
        takeKeyword("-p");
    else if (takeKeyword("coproc") && (skipBlanks(), !seesKeyword("{")))
        m_at = std::min(m_text.find_first_of(wordEnders, m_at), m_text.size());
    while (m_at != start && takeKeyword("!")) {}
    skipBlanks();

    if (takeArithmetic()) {
    } else if (take("(")) {
        readSubshell();
    } else if (takeKeyword("{")) {
        readList();
        expectKeyword("}");
    } else if (takeKeyword("[[")) {
        readTest();
    } else {
        const Level level(*this);
        m_context.isConditional = true;
        if (takeKeyword("if")) {
            readIf();
        } else if (takeKeyword("while") || takeKeyword("until")) {
            m_context.loopScope = m_context.scope;
            readList();
            readLoopBody();
        } else if (takeKeyword("for") || takeKeyword("select")) {
            readFor();
        } else if (takeKeyword("case")) {
            readCase();
        } else if (takeKeyword("function")) {
            Word name = requireWord("a function's name");
            std::ignore = take("()") || take("( )");
            readFunctionBody(std::move(name.text));
        } else {
            m_at = m_script.problem.empty() ? start : m_at;
            return false;
        }
    }
    return true;
}

/// The blocks of fish need no nesting to find its commands. Returns whether that was the whole command.
bool Parser::readFishKeywords()
{
    const auto takesOneOf = [&](std::initializer_list<std::string_view> keywords) {
        return std::ranges::any_of(keywords, std::bind_front(&Parser::takeKeyword, this));
    };
    const std::size_t start = m_at;
    while (takesOneOf({"and", "or", "not", "if", "else", "while", "begin", "end"}))
        m_context.isConditional = true;
    if (takeKeyword("for")) {
        Command list{.loopVariable = requireWord("a loop's variable").text};
        expectKeyword("in");
        while (std::optional<Word> word = readWord())
            list.operands.push_back(std::move(*word));
        add(std::move(list));
        return true;
    }
    skipBlanks();
    return m_at != start && (atEnd() || contains(";\n|)<>&", m_text.substr(m_at, 1)));
}

void Parser::readSubshell()
{
    const Level level(*this);
    m_script.parentScopes.push_back(std::exchange(m_context.scope, m_script.parentScopes.size()));
    m_context.isConditional = false;
    const std::size_t chain = m_chain;
    readList();
    m_chain = chain;
    if (!take(")"))
        refuse("a parenthesis is not closed");
}

/// A line break inside it does not start the here-documents of the command around it.
void Parser::readSubstitution(std::size_t start)
{
    std::vector<HereDocument> outer = std::exchange(m_pending, {});
    const std::size_t stream = m_script.streamCount++;
    const std::size_t writesTo = std::exchange(m_context.writesTo, stream);
    readSubshell();
    m_context.writesTo = writesTo;
    m_script.substitutions.push_back({std::string(m_text.substr(start, m_at - start)), stream});
    std::ranges::move(m_pending, std::back_inserter(outer));
    m_pending = std::move(outer);
}

void Parser::readIf()
{
    do {
        readList();
        expectKeyword("then");
        readList();
    } while (takeKeyword("elif"));
    if (takeKeyword("else"))
        readList();
    expectKeyword("fi");
}

void Parser::readLoopBody()
{
    m_context.loopScope = m_context.scope;
    const bool isBraced = takeKeyword("{");
    if (!isBraced)
        expectKeyword("do");
    readList();
    expectKeyword(isBraced ? "}" : "done");
}

void Parser::readFor()
{
    skipBlanks();
    if (!takeArithmetic()) {
        Command list{.loopVariable = requireWord("a loop's variable").text};
        skipLines();
        const bool isShort = m_dialect == Dialect::Zsh && take("(");
        if (isShort || takeKeyword("in")) {
            while (std::optional<Word> word = readWord())
                list.operands.push_back(std::move(*word));
            add(std::move(list));
        }
        if (isShort && take(")") && (skipBlanks(), peek() != ';' && !seesKeyword("do")))
            return readAndOr();
    }
    skipBlanks();
    take(";");
    skipLines();
    readLoopBody();
}

void Parser::readCase()
{
    requireWord("the word after case");
    skipLines();
    expectKeyword("in");
    for (skipLines(); !atEnd() && !seesKeyword("esac"); skipLines()) {
        take("(");
        do
            requireWord("a pattern");
        while (take("|"));
        if (!take(")"))
            refuse("a pattern of case lacks its parenthesis");
        readList();
        if (!take(";;&") && !take(";;") && !take(";&"))
            break;
    }
    expectKeyword("esac");
}

void Parser::readTest()
{
    Command test{.words = {Word::literal("[[")}};
    for (skipLines(); !atEnd() && !seesKeyword("]]") && peek() != ';'; skipLines()) {
        // Its operators are words here, and no redirections or lists.
        const std::size_t length = sees("&&") || sees("||") ? 2 : 1;
        if (std::optional<Word> word = readWord())
            test.words.push_back(std::move(*word));
        else if (--m_allowance.words < 0)
            refuse("it has more than the limit of 100,000 words");
        else
            test.words.push_back(Word::literal(m_text.substr(std::exchange(m_at, m_at + length), length)));
    }
    expectKeyword("]]");
    test.words.push_back(Word::literal("]]"));
    add(std::move(test));
}

void Parser::readSimple()
{
    Command command;
    command.words.reserve(4);
    bool isEmpty = true;
    for (;; isEmpty = false) {
        if (readRedirection(command))
            continue;
        std::optional<Word> word = readWord();
        if (!word)
            break;
        command.words.push_back(std::move(*word));
    }
    if (isEmpty)
        return refuse(atEnd() ? "a command is missing at its end"
                              : quote(firstBytes(m_text.substr(m_at), 12)) + " is out of place");
    if (command.words.size() != 1 || !take("("))
        return add(std::move(command));

    // A function: its name is no command, and its body may run.
    skipBlanks();
    if (!take(")"))
        refuse("a parenthesis is out of place");
    readFunctionBody(std::move(command.words.front().text));
}

void Parser::readFunctionBody(std::string name)
{
    const Level level(*this);
    m_context.isConditional = true;
    skipLines();
    const std::size_t start = m_at;
    const std::size_t first = m_script.commands.size();
    readCommand();
    m_script.functions.push_back(
        {std::move(name), std::string(m_text.substr(start, m_at - start)), first, m_script.commands.size()});
}

bool Parser::readRedirection(Command &command)
{
    skipBlanks();
    if (std::isalpha(std::uint8_t(peek())) != 0 || peek() == '-')
        return false;
    std::size_t at = std::min(m_text.find_first_not_of("0123456789", m_at), m_text.size());
    if (const std::size_t close = m_text.substr(m_at, 64).find_first_of("} \t\n;", 1);
        peek() == '{' && close < 64 && peek(close) == '}')
        at = m_at + close + 1;
    const std::string_view rest = m_text.substr(at);
    constexpr std::array<std::string_view, 12> operators{"<<<", "<<-", "<<", "<&", "<>", "<",
                                                         "&>>", "&>",  ">>", ">&", ">|", ">"};
    const auto *found =
        std::ranges::find_if(operators, [&](std::string_view each) { return rest.starts_with(each); });
    if (found == operators.end() || rest.starts_with("<(") || rest.starts_with(">(")
        || (at != m_at && found->starts_with('&')))
        return false;

    const std::string_view operation = *found;
    const bool isOfOutput = isOneOf(m_text.substr(m_at, at - m_at), {"", "1"});
    m_at = at + operation.size();
    skipBlanks();
    const std::size_t start = m_at;
    Word target = requireWord("what a redirection is to");
    if (operation.starts_with("<<")) {
        command.hereText = m_script.hereTexts.size();
        m_script.hereTexts.push_back(operation == "<<<" ? target : Word());
        const bool isQuoted =
            target.origins.find(Word::Quoted) != std::string::npos
            || m_text.substr(start, m_at - start).find_first_of("'\"") != std::string_view::npos;
        if (operation != "<<<")
            m_pending.push_back({target.text, operation == "<<-", !isQuoted, *command.hereText});
    } else if (target.origins.starts_with(Word::Expansion)
               && (target.text.starts_with("<(") || target.text.starts_with(">("))) {
        command.readsPipe |= operation == "<";
        command.readsFrom = operation == "<" ? m_script.substitutions.back().stream : command.readsFrom;
    } else if (!operation.ends_with('&')
               || target.text.find_first_not_of("0123456789-") != std::string::npos) {
        if (operation == "<>")
            command.redirections.push_back({target, false});
        const bool writes = contains(operation, ">");
        command.redirections.push_back({std::move(target), writes, writes && isOfOutput && operation != "<>",
                                        operation.ends_with(">>")});
    }
    return true;
}

} // namespace tw::shell
