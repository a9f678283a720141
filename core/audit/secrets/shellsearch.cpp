#include "core/audit/secrets/appearance.h"
#include "core/audit/secrets/options.h"
#include "core/audit/secrets/search.h"
#include "core/audit/secrets/shellreader.h"

namespace tw::secrets {
namespace {

constexpr std::string_view shellPrograms = "sh bash zsh dash ksh ash fish su runuser script flock";
/// The word after one of these is in command position too.
constexpr std::string_view wrapperPrograms = "sudo doas env command exec nohup nice xargs";
/// Each level reads its script again, so this keeps the time linear.
constexpr int deepestScript = 16;

/// `NAME=value`, also as PowerShell writes it. Such a word names no program.
bool isAssignmentWord(const SourceWord &word)
{
    const std::string_view text = word.text();
    const std::size_t start = text.starts_with("$env:") ? 5 : 0;
    std::size_t end = skipWhile(text, start, isIdentifierPart);
    if (end == start || isDigit(text[start]))
        return false;
    if (const std::size_t index = skipWhile(text, end + 1, isIdentifierPart);
        byteAt(text, end) == '[' && byteAt(text, index) == ']')
        end = index + 1;
    end += byteAt(text, end) == '+' ? 1 : 0;
    return byteAt(text, end) == '=' && end < word.firstQuote;
}

/// The words that a command runs as a script, joined by blanks.
struct ScriptWords {
    std::size_t first = 0;
    std::size_t end = 0;
    bool isInput = false;
};

std::size_t skipOptions(Arguments words, std::size_t at, std::string_view lettersWithValue)
{
    while (at < words.size() && words[at].starts_with('-'))
        at += words[at].size() == 2 && isAnyOf(words[at][1], lettersWithValue) ? 2 : 1;
    return std::min(at, words.size());
}

ScriptWords scriptOf(Arguments words)
{
    bool hasShell = false;
    bool readsInput = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view word = words[i];
        const std::string_view program = programName(word);
        if (isListed(program, "eval watch ssh")) {
            constexpr std::string_view sshOptions = "BbcDEeFIiJLlmOopQRSWw";
            std::size_t first = skipOptions(words, i + 1, program == "ssh" ? sshOptions : "n");
            if (program == "ssh")
                first = skipOptions(words, first + 1, sshOptions);
            return {first, words.size(), first == words.size()};
        }
        const bool givesScript =
            word == "--command" || (word.starts_with('-') && !word.starts_with("--") && contains(word, "c"));
        if ((hasShell && givesScript) || (i == 0 && word == "trap")) {
            const std::size_t script = skipOptions(words, i + 1, "o");
            return {script, std::min(script + 1, words.size())};
        }
        const bool isShell = isListed(program, shellPrograms);
        hasShell |= isShell;
        // An operand names a script's file, unless it follows -s.
        readsInput = isShell || (readsInput && word.starts_with('-'));
        if (readsInput && word == "-s")
            break;
    }
    return {words.size(), words.size(), readsInput};
}

class ShellSearch : public ShellReader::Listener {
public:
    static Spans run(std::string_view script, bool searchesText, int depth)
    {
        ShellSearch search(searchesText, depth);
        if (depth <= deepestScript)
            ShellReader(script, search).readAll();
        return std::move(search.m_found);
    }

    bool command(const SourceCommand &command) override
    {
        auto program = command.words.begin();
        for (; program != command.words.end(); ++program) {
            const bool hasOperand = program + 1 != command.words.end() && !program[1].text().starts_with('-');
            if (isAssignmentWord(*program))
                searchWord(*program, true);
            else if (!hasOperand || !isListed(program->text(), wrapperPrograms))
                break;
        }
        const std::span<const SourceWord> call(program, command.words.end());
        std::vector<std::string_view> words;
        for (const SourceWord &word : call)
            words.emplace_back(word.text());

        const ScriptWords inner = scriptOf(words);
        SourceWord joinedScript;
        for (std::size_t i = inner.first; i < inner.end; ++i) {
            joinedScript.append(call[i]);
            joinedScript.appendWithoutSource(" ");
        }
        if (inner.first < inner.end)
            script(joinedScript);
        searchArguments(call.first(inner.first), Arguments(words).first(inner.first));
        for (const SourceWord &word : call.subspan(inner.end))
            searchWord(word, false);

        for (const SourceWord &input : command.hereStrings) {
            if (inner.isInput) {
                script(input);
                continue;
            }
            input.locate(secretOfInput(words, input.text()), m_found);
            text(input);
        }
        if (command.readsPipe && !inner.isInput)
            m_echoed.locate(secretOfInput(words, m_echoed.text()), m_found);
        m_echoed = words.size() > 1 && isListed(words[0], "echo printf") ? call.back() : SourceWord();
        return inner.isInput;
    }

    void script(const SourceWord &script) override
    {
        for (const Span span : run(script.text(), m_searchesText, m_depth + 1))
            script.locate(span, m_found);
    }

    void text(const SourceWord &text) override { searchPart(text, {0, text.text().size()}); }

private:
    ShellSearch(bool searchesText, int depth)
        : m_searchesText(searchesText)
        , m_depth(depth)
    {
    }

    void searchArguments(std::span<const SourceWord> call, Arguments words)
    {
        for (const WordPart &part : findInArguments(words)) {
            if (call[part.word].isClosed)
                call[part.word].locate(part.span, m_found);
        }
        if (words.empty() || takesOnlyFiles(words[0]))
            return;
        const bool isSed = programName(words[0]) == "sed";
        for (std::size_t i = 1; i < words.size(); ++i) {
            if (isSed && words[i].starts_with('s') && isAnyOf(byteAt(words[i], 1), "/|#,@"))
                searchSubstitution(call[i]);
            else
                searchWord(call[i],
                           !isSed
                               && isListed(words[i - 1],
                                           "-e --env --build-arg --from-literal --data-urlencode -var export")
                               && !contains(words[0], "grep"));
        }
    }

    /// A value after an unquoted `=` is the rest of its word. In `"a=1&b=2"` it need not be.
    void searchWord(const SourceWord &word, bool isOneAssignment)
    {
        if (!m_searchesText
            || (readsAsPath(word.text()) && !contains(word.text(), "=") && !contains(word.text(), " ")))
            return;
        const Span value = secretOfAssignment(word.text());
        if (!value.empty() && word.isClosed && (isOneAssignment || value.start <= word.firstQuote))
            word.locate(value, m_found);
        else
            text(word);
    }

    /// The delimiters of sed's `s/old/new/` end a value.
    void searchSubstitution(const SourceWord &word)
    {
        const std::string_view text = word.text();
        for (std::size_t at = 2; at < text.size();) {
            const std::size_t end = std::min(text.find(text[1], at), text.size());
            searchPart(word, {at, end});
            at = end + 1;
        }
    }

    void searchPart(const SourceWord &word, Span part)
    {
        if (!m_searchesText)
            return;
        for (const Span span : findInText(part.in(word.text())))
            word.locate({part.start + span.start, part.start + span.end}, m_found);
    }

    bool m_searchesText;
    int m_depth;
    Spans m_found;
    SourceWord m_echoed; ///< What the command before has printed, if that is known.
};

} // namespace

Spans findInShell(std::string_view script)
{
    return ShellSearch::run(script, true, 0);
}

Spans findInQuotedCommand(std::string_view command)
{
    return ShellSearch::run(command, false, 0);
}

} // namespace tw::secrets
