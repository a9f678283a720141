#pragma once

#include "core/shell/script.h"

#include <functional>

namespace tw::shell {

/// The reader behind parse(). grammar.cpp has its commands, and words.cpp what is inside a word.
/// After a problem it stands at the end of its text, so every loop ends without being told.
class Parser {
public:
    Parser(std::string_view text, Script &script, Allowance &allowance, Dialect dialect)
        : m_text(text)
        , m_script(script)
        , m_allowance(allowance)
        , m_dialect(dialect)
    {
    }

    void readAll();

private:
    struct Context {
        std::size_t scope = 0;
        bool isConditional = false;
        bool readsPipe = false;
        std::optional<std::size_t> loopScope;
        std::size_t readsFrom = 0;
        std::size_t writesTo = 0;
    };

    struct HereDocument {
        std::string delimiter;
        bool stripsTabs = false;
        bool expands = false;
        std::size_t slot = 0;
    };

    /// Counts one level of nesting, and restores the context afterwards.
    class Level {
    public:
        explicit Level(Parser &parser);
        ~Level();
        Level(const Level &) = delete;
        Level &operator=(const Level &) = delete;

    private:
        Parser &m_parser;
        Context m_outer;
    };

    void readList();
    void readAndOr();
    void readPipeline();
    void readCommand();
    bool readCompound();
    void readIf();
    void readFor();
    void readCase();
    void readTest();
    void readLoopBody();
    void readSubshell();
    /// After its opening parenthesis. Its text starts at `start`.
    void readSubstitution(std::size_t start);
    bool readFishKeywords();
    void readSimple();
    void readFunctionBody(std::string name);
    bool readRedirection(Command &command);
    void add(Command command);

    std::optional<Word> readWord();
    Word requireWord(std::string_view what);
    void readArray(Word &word);
    void readPatternGroup(Word &word);
    void readSingleQuoted(Word &word);
    void readAnsiQuoted(Word &word);
    /// Up to the closing quote, or for a here-document to the end.
    void readDoubleQuoted(Word &word, bool isHereDocument);
    /// At a `$` or a backquote. False if it is only a dollar sign.
    bool readExpansion(Word &word, bool isQuoted);
    void readBackquoted(bool isQuoted);
    void readUntilClosing(char open, char close, bool isQuoted);
    bool takeArithmetic();
    void readHereDocuments();
    void readNested(std::string_view text, const std::function<void(Parser &)> &read);

    void skipBlanks();
    void skipLines();
    bool atEnd() const { return m_at >= m_text.size(); }
    char peek(std::size_t ahead = 0) const
    {
        return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : '\0';
    }
    bool sees(std::string_view text) const
    {
        // Nearly every test fails at its first character.
        return peek() == text.front() && m_text.substr(m_at).starts_with(text);
    }
    bool take(std::string_view text)
    {
        const bool found = sees(text);
        m_at += found ? text.size() : 0;
        return found;
    }
    bool seesKeyword(std::string_view keyword) const;
    bool takeKeyword(std::string_view keyword);
    void expectKeyword(std::string_view keyword);
    void spend(std::size_t bytes);
    void refuse(std::string problem);

    std::string_view m_text;
    std::size_t m_at = 0;
    Script &m_script;
    Allowance &m_allowance;
    Dialect m_dialect;
    Context m_context;
    std::size_t m_chain = 0;
    std::vector<HereDocument> m_pending;
};

constexpr std::string_view wordEnders = " \t\n;&|()<>";

} // namespace tw::shell
