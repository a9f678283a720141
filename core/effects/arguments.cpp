#include "core/effects/arguments.h"

namespace tw::effects {

using shell::Word;
using shell::Words;

Arguments::Arguments(const Program &program, const Words &call, std::span<const std::string> alsoValued)
    : m_program(&program)
    , m_call(&call)
{
    m_operands.reserve(call.size());
    bool optionsEnded = false;
    for (std::size_t at = 1; at < call.size(); ++at) {
        const std::string &text = call[at].text;
        // Rust's tools take a toolchain first, as in `cargo +nightly publish`.
        if (at == 1 && text.starts_with('+') && call.size() > 2)
            continue;
        if (optionsEnded || text.size() < 2 || text.front() != '-')
            m_operands.push_back(at);
        else if ((optionsEnded = text == "--"))
            m_options.push_back({text});
        else
            at += readOption(at, alsoValued);
    }
}

std::size_t Arguments::readOption(std::size_t at, std::span<const std::string> alsoValued)
{
    const Word &word = (*m_call)[at];
    const bool isLeading = m_operands.empty();
    const auto isValued = [&](std::string_view name) {
        const auto isIn = [&](std::span<const std::string> names) {
            return std::ranges::any_of(names, [&](const std::string &each) { return fitsName(each, name); });
        };
        return isIn(m_program->valued) || isIn(alsoValued) || (isLeading && isIn(m_program->leading));
    };
    const auto addWithNextWord = [&](std::string name) {
        const bool hasNext = at + 1 < m_call->size();
        m_options.push_back({std::move(name), hasNext ? (*m_call)[at + 1] : Word(), isLeading});
        return hasNext ? 1U : 0U;
    };

    if (word.text[1] == '-' || m_program->hasOneDash) {
        const std::size_t end = word.text.find_first_of(word.text[1] == '-' ? "=" : "=:");
        if (end == std::string::npos && isValued(word.text))
            return addWithNextWord(word.text);
        m_options.push_back({word.text.substr(0, end),
                             end == std::string::npos ? std::nullopt : std::optional(word.from(end + 1)),
                             isLeading});
        return 0;
    }
    // No group of options is longer, and a long text that starts with a dash costs nothing this way.
    constexpr std::size_t longestGroup = 32;
    for (std::size_t letter = 1; letter < std::min(word.text.size(), longestGroup); ++letter) {
        std::string name{'-', word.text[letter]};
        if (!isValued(name)) {
            m_options.push_back({std::move(name), std::nullopt, isLeading});
        } else if (letter + 1 == word.text.size()) {
            return addWithNextWord(std::move(name));
        } else {
            m_options.push_back({std::move(name), word.from(letter + 1), isLeading});
            break;
        }
    }
    return 0;
}

bool Arguments::fitsName(std::string_view pattern, std::string_view name) const
{
    // PowerShell takes any start of a parameter's name.
    if (m_program->hasOneDash && m_program->ignoresCase)
        return lowered(pattern).starts_with(lowered(name)) && (name != "-f" || pattern == "-Force");
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : pattern == name;
}

bool Arguments::fitsText(std::string_view pattern, std::string_view text) const
{
    return m_program->ignoresCase ? matchesWildcard(lowered(pattern), lowered(text))
                                  : matchesWildcard(pattern, text);
}

bool Arguments::fitsOption(std::string_view pattern, const Option &option) const
{
    const std::size_t equals = pattern.find('=');
    if (!fitsName(pattern.substr(0, equals), option.name))
        return false;
    // `--dry-run=none` and `-WhatIf:$false` switch an option off.
    if (equals == std::string_view::npos)
        return !option.value || !isOneOf(option.value->text, {"false", "none", "${false}"});
    return option.value && matchesWildcard(lowered(pattern.substr(equals + 1)), lowered(option.value->text));
}

bool Arguments::hasAnyOption(const Strings &patterns) const
{
    return std::ranges::any_of(m_options, [&](const Option &option) {
        return std::ranges::any_of(patterns,
                                   [&](const std::string &each) { return fitsOption(each, option); });
    });
}

bool Arguments::takeCommand(const ProgramRule &rule)
{
    const auto fitsAt = [&](const Strings &patterns, std::size_t at) {
        return at < m_operands.size() && std::ranges::any_of(patterns, [&](const std::string &pattern) {
                   return fitsText(pattern, (*m_call)[m_operands[at]].text);
               });
    };
    m_commandLength = 0;
    std::size_t at = 0;
    bool maySkip = false;
    for (const Strings &patterns : rule.command) {
        if (!patterns.empty() && patterns.front() == "...") {
            maySkip = true;
            continue;
        }
        while (maySkip && at < m_operands.size() && !fitsAt(patterns, at))
            ++at;
        if (!fitsAt(patterns, at++))
            return false;
        maySkip = false;
    }
    m_commandLength = at;
    return true;
}

bool Arguments::has(const std::string &pattern, const Exists &exists) const
{
    if (pattern.starts_with('-'))
        return std::ranges::any_of(m_options, [&](const Option &each) { return fitsOption(pattern, each); });
    if (pattern == "$file")
        return std::ranges::any_of(operandsOf("$*"), [&](std::size_t at) { return exists((*m_call)[at]); });
    // `$2` is there if the operand is, and `$2=w*` if it fits too.
    const bool isPositional = pattern.starts_with('$') && !pattern.starts_with("$(");
    const std::size_t equals = pattern.find('=');
    const std::string_view wanted = !isPositional ? std::string_view(pattern)
                                    : equals == std::string::npos
                                        ? "*"
                                        : std::string_view(pattern).substr(equals + 1);
    return std::ranges::any_of(operandsOf(isPositional ? std::string_view(pattern).substr(0, equals) : "$*"),
                               [&](std::size_t at) { return fitsText(wanted, (*m_call)[at].text); });
}

bool Arguments::fitsOptions(const ProgramRule &rule, const Exists &exists) const
{
    const auto hasAny = [&](const Strings &patterns) {
        return std::ranges::any_of(patterns, [&](const std::string &each) { return has(each, exists); });
    };
    return std::ranges::all_of(rule.with, hasAny) && !hasAny(rule.without);
}

std::span<const std::size_t> Arguments::operandsOf(std::string_view atom) const
{
    const std::span<const std::size_t> all = std::span(m_operands).subspan(m_commandLength);
    if (atom == "$*" || all.empty())
        return all;
    if (atom == "$last")
        return all.last(1);
    if (atom == "$sources")
        return all.first(all.size() - 1);
    const bool isOpen = atom.ends_with("..");
    const std::int64_t number = parseInteger(atom.substr(1, atom.size() - (isOpen ? 3 : 1))).value_or(0);
    if (number < 1 || number > std::ssize(all))
        return {};
    return all.subspan(number - 1, isOpen ? std::dynamic_extent : 1);
}

void Arguments::select(std::string_view atom, Words &words) const
{
    if (atom.size() > 1 && contains("@:", atom.substr(0, 1))) {
        // What follows the mark: the file in curl's `name=@file;type=x`, or in git's `HEAD:file`.
        Words marked;
        select(atom.substr(1), marked);
        for (const Word &word : marked) {
            const std::size_t mark = word.text.find(atom.front());
            const bool isAddress =
                atom.front() == '@' && mark > 0 && mark != std::string::npos
                && (word.text[mark - 1] != '=' && contains(word.text.substr(0, mark), "="));
            if (mark != std::string::npos && !isAddress && word.text.find_first_of("{\"") > mark)
                words.push_back(word.from(mark + 1, word.text.find(';', mark) - mark - 1));
        }
    } else if (atom.starts_with("/$")) {
        // The last name of a URL, under which a download is saved.
        for (const std::size_t at : operandsOf(atom.substr(1)))
            words.push_back((*m_call)[at].from((*m_call)[at].text.rfind('/') + 1));
    } else if (atom.starts_with('$')) {
        for (const std::size_t at : operandsOf(atom))
            words.push_back((*m_call)[at]);
    } else if (atom.starts_with('-')) {
        for (const Option &option : m_options) {
            if (option.value && fitsName(atom, option.name))
                words.push_back(*option.value);
        }
    } else if (atom.ends_with('=')) {
        for (const std::size_t at : m_operands) {
            if ((*m_call)[at].text.starts_with(atom))
                words.push_back((*m_call)[at].from(atom.size()));
        }
    } else if (!isOneOf(atom, {"input", "output"}) && !atom.starts_with('<')) {
        words.emplace_back().append(atom, Word::Plain);
    }
}

Words Arguments::select(std::span<const std::string> selector) const
{
    Words words;
    for (const std::string &atom : selector)
        select(atom, words);
    return words;
}

Words Arguments::wordsFrom(const Selector &selector) const
{
    const std::string_view atom = selector.empty() ? "$0" : std::string_view(selector.front());
    std::size_t start = m_call->size();
    if (atom == "$0") {
        start = m_commandLength == 0 ? 1 : m_operands[m_commandLength - 1] + 1;
    } else if (atom == "--") {
        start = std::ranges::find(*m_call, "--", &Word::text) - m_call->begin() + 1;
    } else if (const std::span<const std::size_t> operands = operandsOf(atom); !operands.empty()) {
        start = operands.front();
    }
    return {m_call->begin() + std::ptrdiff_t(std::min(start, m_call->size())), m_call->end()};
}

Words Arguments::folders() const
{
    Words words;
    for (const Option &option : m_options) {
        if (option.value && std::ranges::count(m_program->folder, option.name) > 0
            && (option.isLeading || std::ranges::count(m_program->valued, option.name) > 0))
            words.push_back(*option.value);
    }
    return words;
}

bool Arguments::hasPathInOption() const
{
    return std::ranges::any_of(m_options, [](const Option &each) {
        return each.value && contains(each.value->text, "/") && !contains(each.value->text, "*");
    });
}

bool Arguments::hasLeadingOptions() const
{
    return m_commandLength > 0 && !m_options.empty() && m_options.front().isLeading;
}

} // namespace tw::effects
