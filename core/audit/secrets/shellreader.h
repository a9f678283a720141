#pragma once

#include "core/audit/secrets/scanning.h"

namespace tw::secrets {

/// A word as its program gets it, which remembers where its literal bytes were written. Quotes and
/// substitutions have no such place, so nothing that is found in a word can cover them.
class SourceWord {
public:
    const std::string &text() const { return m_text; }

    void append(std::string_view bytes, Span source);
    void appendWithoutSource(std::string_view bytes) { m_text += bytes; }
    void append(const SourceWord &other);
    /// Adds the places in the script where this part of the text was written.
    void locate(Span part, Spans &places) const;

    std::size_t firstQuote = nowhere; ///< How much of the text comes before any quote.
    bool isClosed = true;

private:
    /// An escape is longer in the source than in the text, and is taken whole.
    struct Piece {
        Span text;
        Span source;
    };

    std::string m_text;
    std::vector<Piece> m_pieces;
};

struct SourceCommand {
    std::vector<SourceWord> words; ///< Without redirections and the keywords before it.
    std::vector<SourceWord> hereStrings;
    bool readsPipe = false;
};

/// Splits a script into commands and words. Unlike shell::parse it keeps positions and never gives up,
/// since a script with a mistake in it has secrets too.
class ShellReader {
public:
    class Listener {
    public:
        virtual ~Listener() = default;
        /// Returns whether the command runs its input as a script.
        virtual bool command(const SourceCommand &command) = 0;
        virtual void script(const SourceWord &script) = 0;
        /// A comment, a here-document or a variable's default.
        virtual void text(const SourceWord &text) = 0;
    };

    ShellReader(std::string_view script, Listener &listener)
        : m_script(script)
        , m_listener(listener)
    {
    }

    void readAll() { readList(false); }

private:
    struct HereDocument {
        std::string delimiter;
        bool stripsTabs = false;
        bool expands = false;
    };

    void readList(bool isSubstitution);
    bool readRedirection(SourceCommand &command);
    void readHereDocuments(bool areScripts);
    SourceWord readWord();
    void readSingleQuoted(SourceWord &word);
    void readAnsiQuoted(SourceWord &word);
    void readExpanding(SourceWord &word, bool isHereDocument);
    bool readExpansion(SourceWord &word, bool isQuoted);
    void readBackquoted(bool isQuoted);
    void readBraces();
    void readSubstitution();
    bool skipArithmetic();
    void reportText(Span span);

    /// Moves this many bytes into the word.
    void copy(SourceWord &word, std::size_t bytes);
    void copyEscaped(SourceWord &word);
    bool take(std::string_view part);
    char peek(std::size_t ahead = 0) const { return byteAt(m_script, m_at + ahead); }
    bool atEnd() const { return m_at >= m_script.size(); }

    std::string_view m_script;
    Listener &m_listener;
    std::size_t m_at = 0;
    int m_depth = 0;
    std::vector<HereDocument> m_pending;
};

} // namespace tw::secrets
