#include "core/effects/reader.h"
#include "core/shell/programs.h"

namespace tw::effects {
namespace {

using shell::Word;
using shell::Words;

bool runsCommand(const Word &word)
{
    return isOneOf(word.text, {"-exec", "-execdir", "-ok", "-okdir"});
}

Words::const_iterator endOfCommand(Words::const_iterator start, const Words &call)
{
    return std::find_if(start, call.end(), [](const Word &each) { return isOneOf(each.text, {";", "+"}); });
}

/// The names that find's tests pick below a folder: `*` for all of them, and `**` for some.
Words namesPickedBy(Words::const_iterator test, const Words &call)
{
    Words names;
    bool isNarrowed = false;
    for (; test != call.end() && !runsCommand(*test) && test->text != "-delete"; ++test) {
        const std::string &text = test->text;
        const bool isNegated = isOneOf(test[-1].text, {"!", "-not"});
        const bool isPruned = call.end() - test > 2 && test[2].text == "-prune";
        if (isOneOf(text, {"-name", "-iname"}) && test + 1 != call.end() && !isNegated && !isPruned) {
            const Word &name = *++test;
            names.push_back(name.text == "*" ? Word{"*", "p"} : Word::literal("**/" + name.text));
        } else if (text.starts_with('-') && !isNegated) {
            const bool picksLinks =
                text == "-type" && test + 1 != call.end() && !isOneOf(test[1].text, {"f", "d"});
            isNarrowed |= picksLinks
                          || !isOneOf(text, {"-type", "-mindepth", "-maxdepth", "-depth", "-xdev", "-not",
                                             "-print", "-print0"});
        }
    }
    return !names.empty() ? names : Words{isNarrowed ? Word::literal("**") : Word{"*", "p"}};
}

Word withReplaced(Word word, std::string_view placeholder, const Word &name)
{
    for (std::size_t at = word.text.find(placeholder); at != std::string::npos;
         at = word.text.find(placeholder, at + name.text.size())) {
        word.text.replace(at, placeholder.size(), name.text);
        word.origins.replace(at, placeholder.size(), name.origins);
    }
    return word;
}

} // namespace

Stream Reader::runOnEach(const Words &command, const Words &names, std::string_view placeholder)
{
    const auto hasPlaceholder = [&](const Word &word) { return contains(word.text, placeholder); };
    if (placeholder.empty() || std::ranges::none_of(command, hasPlaceholder)) {
        Words words = command;
        words.insert(words.end(), names.begin(), names.end());
        return readCommand(words, {});
    }
    Stream output;
    for (const Word &name : names) {
        Words words;
        for (const Word &word : command) {
            m_allowance.bytes -=
                hasPlaceholder(word) ? std::ssize(word.text) * (1 + std::ssize(name.text) / 16) : 1;
            if (m_allowance.isSpent())
                return output;
            words.push_back(withReplaced(word, placeholder, name));
        }
        output.append(readCommand(words, {}));
    }
    return output;
}

Stream Reader::readFind(const Words &call)
{
    auto word = std::find_if(call.begin() + 1, call.end(), [](const Word &each) {
        return !isOneOf(each.text, {"-H", "-L", "-P", "-E"});
    });
    Words starts;
    for (; word != call.end() && word->text.find_first_of("-(!") != 0; ++word)
        starts.push_back(*word);
    if (starts.empty())
        starts.push_back(Word::literal("."));

    Stream output{.isConnected = true};
    const Words picked = namesPickedBy(word, call);
    if ((m_allowance.words -= std::ssize(starts) * std::ssize(picked)) < 0)
        return output;
    for (const Word &start : starts) {
        addFile(EffectKind::FileRead, start);
        for (const Word &name : picked)
            output.names.push_back(pathWord(start, name));
    }
    const Words names = output.names;
    for (; word != call.end() && !m_allowance.isSpent(); ++word) {
        if (word->text == "-delete") {
            m_allowance.words -= std::ssize(names);
            for (const Word &name : names)
                addDelete(name);
        } else if (isOneOf(word->text, {"-fprint", "-fprint0", "-fprintf", "-fls"})
                   && word + 1 != call.end()) {
            addFile(EffectKind::FileWrite, word[1]);
        } else if (runsCommand(*word)) {
            const auto end = endOfCommand(word, call);
            const Words command(word + 1, end);
            const bool takesNames =
                std::ranges::any_of(command, [](const Word &each) { return contains(each.text, "{}"); });
            output.append(runOnEach(command, takesNames ? names : Words(), "{}"));
            word = end - 1;
        }
    }
    return output;
}

Stream Reader::readXargs(const Words &xargs, const Words &command, const Stream &input)
{
    std::string placeholder = shell::programOf(xargs) == "parallel" ? "{}" : "";
    const std::size_t ownWords = xargs.size() - std::min(xargs.size(), command.size());
    for (std::size_t at = 1; at < ownWords; ++at) {
        if (const std::string &option = xargs[at].text; isOneOf(option, {"-i", "--replace"}))
            placeholder = "{}";
        else if (option.starts_with("-I"))
            placeholder = option.size() > 2 || at + 1 == xargs.size() ? option.substr(2) : xargs[at + 1].text;
    }
    return runOnEach(command, wordsIn(input), placeholder);
}

Words Reader::wordsIn(const Stream &input)
{
    Words words = !input.names.empty() ? input.names : input.text ? splitIntoWords(*input.text) : Words();
    if (words.empty()) {
        // It stands for the input as a substitution would, so that what that carries is passed on.
        words.emplace_back().append("$(input)", Word::Expansion);
        m_variables.setOutput(words.front().text, input);
    }
    return words;
}

} // namespace tw::effects
