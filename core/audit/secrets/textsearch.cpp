#include "core/audit/secrets/formats.h"
#include "core/audit/secrets/names.h"
#include "core/audit/secrets/options.h"
#include "core/audit/secrets/search.h"
#include "core/audit/secrets/shapes.h"

#include <bit>
#include <cstring>

namespace tw::secrets {
namespace {

/// Tells from three bytes which searches are worth starting there. Most of a text starts none.
class CueTable {
public:
    enum Cue : std::uint8_t { Name = 1, Token = 2, Program = 4, Other = 8 };

    CueTable()
    {
        for (const std::string_view cue : nameCues)
            add(cue, Name);
        add(":// @tcp :543 :643 :*: PRIVATE", Other);
        for (const TokenFormat &format : tokenFormats())
            add(format.prefixes, Token);
        for (const std::string_view programs : programsWithSecrets())
            add(programs, Program);
    }

    std::uint8_t at(const char *bytes) const { return m_cues[indexOf(bytes)]; }

    /// The first place from here on that has a cue, or the end. No secret starts in the last three bytes.
    std::size_t next(std::string_view text, std::size_t from) const
    {
        for (; from + 4 <= text.size(); ++from) {
            if (at(text.data() + from) != 0)
                return from;
        }
        return text.size();
    }

private:
    static constexpr int indexBits = 16;

    static std::size_t indexOf(const char *bytes)
    {
        // The mask drops the fourth byte, and the bit that tells a letter's case.
        constexpr auto firstThree =
            std::bit_cast<std::uint32_t>(std::array<char, 4>{'\xDF', '\xDF', '\xDF', 0});
        std::uint32_t four = 0;
        std::memcpy(&four, bytes, sizeof four);
        return ((four & firstThree) * 0x9E3779B1U) >> (32 - indexBits);
    }

    void add(std::string_view list, Cue cue)
    {
        anyListed(list, [&](std::string_view word) {
            // A program's name of two letters is followed by a blank.
            m_cues[indexOf((std::string(word.substr(0, 3)) + "  ").data())] |= cue;
            return false;
        });
    }

    std::array<std::uint8_t, 1 << indexBits> m_cues{};
};

/// Each kind of search remembers how far it has read, which keeps the time linear.
class TextSearch {
public:
    explicit TextSearch(std::string_view text)
        : m_text(text)
    {
    }

    Spans run()
    {
        static const CueTable table;
        const std::string_view text = m_text;
        for (std::size_t at = table.next(text, 0); at < text.size();
             at = table.next(text, std::max(at + 1, m_hiddenEnd))) {
            const std::uint8_t cues = table.at(text.data() + at);
            if ((cues & (CueTable::Token | CueTable::Program)) != 0 && startsWord(at)) {
                if ((cues & CueTable::Token) != 0 && byteAt(text, at - 1) != '$')
                    hide(tokenAt(text, at));
                if ((cues & CueTable::Program) != 0 && at >= m_commandEnd)
                    searchCommand(at);
            }
            if ((cues & CueTable::Other) != 0)
                searchOtherFormats(at);
            if ((cues & CueTable::Name) != 0 && at >= m_nameEnd && at >= m_hiddenEnd && hasNameCue(at))
                searchName(at);
        }
        return std::move(m_found);
    }

private:
    /// The letter of `\n`, and the one that ends a colour code, are no part of the word after them.
    bool startsWord(std::size_t at) const
    {
        const char previous = byteAt(m_text, at - 1);
        return !isIdentifierPart(previous) || (isAnyOf(previous, "nt") && byteAt(m_text, at - 2) == '\\')
               || (isAnyOf(previous, "mK") && endsColour(at - 1));
    }

    bool hasNameCue(std::size_t at) const
    {
        const char first = loweredAscii(m_text[at]);
        return std::ranges::any_of(nameCues, [&](std::string_view cue) {
            return cue.front() == first
                   && std::ranges::equal(m_text.substr(at, cue.size()), cue, {}, loweredAscii);
        });
    }

    bool endsColour(std::size_t at) const
    {
        const std::string_view before = lastBytes(m_text.substr(0, at), 16);
        return before
            .substr(0, skipBackWhile(before, before.size(), [](char c) { return isDigit(c) || c == ';'; }))
            .ends_with("\x1b[");
    }

    void hide(Span span)
    {
        if (span.empty())
            return;
        m_found.push_back(span);
        m_hiddenEnd = std::max(m_hiddenEnd, span.end);
    }

    void searchName(std::size_t at)
    {
        Span name{skipBackWhile(m_text, at, isNamePart), skipWhile(m_text, at, isNamePart)};
        m_nameEnd = name.end;
        if (name.empty())
            return;
        if (const std::size_t letter = skipWhile(m_text, name.start, isDigit);
            letter < at && (byteAt(m_text, name.start - 1) == '\\' || endsColour(letter)))
            name.start = letter + 1;
        // A diff's minus sign, or the line number that grep prints before a line of context.
        if (isLineBreak(byteAt(m_text, name.start - 1)) && !hasAt(m_text, name.start, "--"))
            name.start =
                std::min(at, skipWhile(m_text, name.start, [](char c) { return isDigit(c) || c == '-'; }));
        // `API key: abc`
        if (name.end - name.start == 3 && byteAt(m_text, name.start - 1) == ' '
            && byteAt(m_text, name.end) == ':') {
            const Span both{skipBackWhile(m_text, name.start - 1, isLetter), name.end};
            if (certaintyOf(both.in(m_text)) == Certainty::Sure && loweredAscii(m_text[name.start]) == 'k')
                name = both;
        }
        for (const Span secret : secretsOfName(m_text, name, m_quotes))
            hide(secret);
    }

    void searchCommand(std::size_t at)
    {
        constexpr std::size_t longestProgram = 32;
        const std::size_t end = skipWhile(m_text.substr(0, at + longestProgram), at, isNamePart);
        if (byteAt(m_text, end) != ' ' || !isProgramWithSecrets(m_text.substr(at, end - at)))
            return;
        m_quotes.advance(m_text, at);
        m_commandEnd = std::max(end, m_quotes.endOfInnermost(m_text, end));
        const std::string_view command = Span{at, m_commandEnd}.in(m_text);
        for (const Span span : findInQuotedCommand(command)) {
            // In "the vault login command" a word follows a word, and neither is an argument.
            const std::size_t wordBefore =
                skipBackWhile(command, skipBackWhile(command, span.start, isBlank), isLetter);
            if (!consistsOf(span.in(command), isLower + ",.:") || byteAt(command, span.start - 1) != ' '
                || byteAt(command, wordBefore - 1) == '-')
                m_found.push_back({at + span.start, at + span.end});
        }
    }

    void searchOtherFormats(std::size_t at)
    {
        if (hasAt(m_text, at, "://"))
            findInAddress(m_text, at, m_found);
        else if (m_text[at] == '@')
            hide(passwordOfDataSource(m_text, at));
        else if (m_text[at] == ':')
            hide(passwordOfPgpassLine(m_text, at));
        else if (m_text[at] == 'P')
            m_hiddenEnd = std::max(m_hiddenEnd, findInKeyBlock(m_text, at, m_found));
    }

    std::string_view m_text;
    Spans m_found;
    OpenQuotes m_quotes;
    std::size_t m_hiddenEnd = 0;
    std::size_t m_nameEnd = 0;
    std::size_t m_commandEnd = 0;
};

} // namespace

Spans findInText(std::string_view text)
{
    return TextSearch(text).run();
}

} // namespace tw::secrets
