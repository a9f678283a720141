#include "core/skills/pathquoting.h"

#include "core/shell/programs.h"

#include <QByteArray>

namespace tw {
namespace {

bool needsQuoting(const CommandPiece &piece)
{
    return piece.isPath && !std::ranges::all_of(piece.text, [](unsigned char c) {
               return c >= 0x80 || std::isalnum(c) != 0 || contains("/._-+@", std::string(1, char(c)));
           });
}

std::string replacedIn(const std::string &text, std::string_view part, std::string_view with)
{
    return QByteArray::fromStdString(text).replace(QByteArrayView(part), QByteArrayView(with)).toStdString();
}

/// For outside quotes, inside double quotes, inside single quotes, and in a here-document.
Strings spellingsOf(const std::string &path)
{
    const std::string single = replacedIn(path, "'", R"('\'')");
    const std::string expanded =
        replacedIn(replacedIn(replacedIn(path, "\\", "\\\\"), "$", "\\$"), "`", "\\`");
    return {'\'' + single + '\'', replacedIn(expanded, "\"", "\\\""), single, expanded, path};
}

/// Each word that the script and the scripts inside it hold. What is expanded is left out of a word, since
/// the commands of a substitution are listed themselves.
void listWords(std::string_view line, shell::Allowance &allowance, int depth, Strings &words)
{
    const auto add = [&](const shell::Word &word) {
        std::string &text = words.emplace_back();
        for (std::size_t i = 0; i < word.text.size(); ++i) {
            if (word.origins[i] != shell::Word::Expansion)
                text += word.text[i];
        }
    };
    const shell::Script script = shell::parse(line, allowance);
    words.push_back(script.problem);
    std::ranges::for_each(script.hereTexts, add);
    for (const shell::Command &command : script.commands) {
        words.emplace_back("\n");
        std::ranges::for_each(command.words, add);
        std::ranges::for_each(command.operands, add);
        std::ranges::for_each(command.redirections, add, &shell::Redirection::file);
        shell::Unwrapped unwrapped = shell::unwrap(command.words, allowance);
        if (unwrapped.runsItsInput && command.hereText)
            unwrapped.scripts.push_back(script.hereTexts.at(*command.hereText).text);
        for (const std::string &inner : depth < shell::Allowance::maxDepth ? unwrapped.scripts : Strings())
            listWords(inner, allowance, depth + 1, words);
    }
}

Strings wordsOf(const Strings &parts)
{
    const std::string line = joined(parts, "");
    shell::Allowance allowance(line.size());
    Strings words;
    listWords(line, allowance, 0, words);
    return words;
}

} // namespace

Result<std::string> joinedWithPathsQuoted(const std::vector<CommandPiece> &pieces)
{
    // A plain word stands in for each path. A spelling is right if the shell then reads the same words.
    constexpr std::string_view untried = "/toolwarden-other-path";
    constexpr std::string_view standIn = "/toolwarden-this-path";
    Strings parts;
    for (const CommandPiece &piece : pieces)
        parts.emplace_back(needsQuoting(piece) ? untried : piece.text);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (!needsQuoting(pieces[i]))
            continue;
        parts[i] = standIn;
        Strings expected = wordsOf(parts);
        for (std::string &word : expected)
            word = replacedIn(word, standIn, pieces[i].text);
        const bool isSpelt =
            std::ranges::any_of(spellingsOf(pieces[i].text), [&](const std::string &spelling) {
                parts[i] = spelling;
                return wordsOf(parts) == expected;
            });
        if (!isSpelt)
            return invalid("the command uses " + quote(pieces[i].text)
                           + " where no quoting keeps its meaning, such as in text for a second shell");
    }
    return joined(parts, "");
}

} // namespace tw
