#include "core/effects/variables.h"

#include "core/effects/secretnames.h"

namespace tw::effects {
namespace {

using shell::Word;
using shell::Words;

constexpr std::size_t mostValues = 256;

std::size_t lengthOfVariableName(std::string_view text)
{
    const auto isInName = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    const auto length = std::size_t(std::ranges::find_if_not(text, isInName) - text.begin());
    return std::min(std::max<std::size_t>(length, 1), text.size());
}

/// `%.txt` and `##*/` cut an end off.
Word trimmedBy(std::string_view modifier, const Word &value)
{
    constexpr std::size_t longest = 1000;
    const bool cutsEnd = modifier.starts_with('%');
    if ((!cutsEnd && !modifier.starts_with('#')) || value.text.size() > longest || modifier.size() > longest)
        return value;
    const bool isGreedy = modifier.size() > 1 && modifier[1] == modifier[0];
    const std::string_view text = value.text;
    for (std::size_t step = 0; step <= text.size(); ++step) {
        const std::size_t cut = isGreedy ? text.size() - step : step;
        if (matchesWildcard(modifier.substr(isGreedy ? 2 : 1),
                            text.substr(cutsEnd ? text.size() - cut : 0, cut)))
            return value.from(cutsEnd ? 0 : cut, text.size() - cut);
    }
    return value;
}

} // namespace

Words splitIntoWords(const Word &text)
{
    Words words;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.text.size(); ++at) {
        if (at < text.text.size()
            && (text.origins[at] == Word::Expansion || std::isspace(std::uint8_t(text.text[at])) == 0))
            continue;
        if (at > start) {
            Word &word = words.emplace_back(text.from(start, at - start));
            std::ranges::replace(word.origins, char(Word::Quoted), char(Word::Plain));
        }
        start = at + 1;
    }
    return words;
}

void Variables::assign(const std::string &name, Words values, bool keepsEarlier)
{
    Words &held = m_values[name];
    if (!keepsEarlier)
        held.clear();
    for (Word &value : values) {
        if (held.size() == mostValues)
            held.emplace_back().append("${" + name + '}', Word::Expansion);
        else if (held.size() < mostValues && std::ranges::count(held, value.text, &Word::text) == 0)
            held.push_back(std::move(value));
    }
}

void Variables::setOutput(const std::string &substitution, Stream output)
{
    m_outputs.insert_or_assign(substitution, std::move(output));
}

void Variables::guardThoseIn(const Word &word)
{
    for (const Expansion &each : expansionsIn(word))
        m_guarded.emplace(each.name);
}

std::vector<Expansion> Variables::expansionsIn(const Word &word) const
{
    std::vector<Expansion> all;
    for (std::size_t at = word.origins.find(Word::Expansion); at != std::string::npos;
         at = word.origins.find(Word::Expansion, all.back().end)) {
        const std::string_view rest = std::string_view(word.text).substr(at);
        Expansion &next = all.emplace_back(Expansion{at});
        std::size_t length = 0;
        if (rest.starts_with("${")) {
            length = 2;
            for (int depth = 1; length < rest.size() && depth > 0; ++length)
                depth += rest[length] == '{' ? 1 : rest[length] == '}' ? -1 : 0;
            const std::string_view inside = rest.substr(2, length - std::min<std::size_t>(length, 3));
            next.name = inside.substr(0, lengthOfVariableName(inside));
            next.modifier = inside.substr(next.name.size());
        } else if (rest.starts_with('$') && !rest.starts_with("$(")) {
            next.name = rest.substr(1, lengthOfVariableName(rest.substr(1)));
            length = next.name.size() + 1;
        } else if (auto ran = m_outputs.upper_bound(rest);
                   ran != m_outputs.begin() && rest.starts_with((--ran)->first)) {
            next.output = &ran->second;
            length = ran->first.size();
        } else {
            length = std::min(word.origins.find_first_not_of(Word::Expansion, at), word.text.size()) - at;
        }
        next.end = at + std::max<std::size_t>(length, 1);
    }
    return all;
}

bool Variables::mayBeEmpty(const Expansion &expansion) const
{
    if (expansion.name.empty())
        return expansion.output != nullptr;
    return !m_guardsAll && !m_guarded.contains(expansion.name) && !expansion.modifier.starts_with(":?")
           && !isOneOf(expansion.name, {"?", "$", "RANDOM", "USER", "UID", "PPID"});
}

std::optional<Words> Variables::valuesOf(const Expansion &expansion, bool isQuoted)
{
    if (const Stream *output = expansion.output) {
        if (!output->secrets.empty() || output->origin || (!output->text && output->names.empty()))
            return std::nullopt;
        return output->text && (isQuoted || output->names.empty()) ? Words{*output->text} : output->names;
    }
    const std::string_view modifier = expansion.modifier;
    if (modifier.starts_with(":?"))
        m_guarded.emplace(expansion.name);
    const auto known = m_values.find(expansion.name);
    if (modifier.starts_with(":+") || modifier.starts_with('+'))
        return Words{Word::literal(modifier.substr(modifier.find('+') + 1))};
    if (known != m_values.end() && !known->second.empty()) {
        Words values;
        for (const Word &value : known->second)
            values.push_back(trimmedBy(modifier, value));
        return values;
    }
    if (isOneOf(expansion.name, {"HOME", "USERPROFILE"}))
        return Words{Word::literal(withHomeExpanded("~", m_files))};
    if (isOneOf(expansion.name, {"TMPDIR", "TEMP", "TMP"}))
        return Words{Word::literal(m_files.tempFolders().front())};
    if (expansion.name == "PWD" && !m_folders.front().empty())
        return Words{Word::literal(m_folders.front())};
    const bool hasDefault = (modifier.starts_with(":-") || modifier.starts_with(":=")) && modifier.size() > 2;
    if (!hasDefault || isSecretVariable(expansion.name) || m_allowance.depth >= shell::Allowance::maxDepth)
        return std::nullopt;
    const shell::Script fallback = shell::parse(": " + std::string(modifier.substr(2)), m_allowance);
    if (fallback.commands.empty() || fallback.commands.back().words.size() != 2)
        return std::nullopt;
    ++m_allowance.depth;
    Words values = expand(fallback.commands.back().words.back(), false);
    --m_allowance.depth;
    return values;
}

Words Variables::expand(const Word &word, bool splits)
{
    Words results{Word()};
    std::size_t done = 0;
    const auto appendToAll = [&](const Words &endings) {
        Words longer;
        for (const Word &start : results) {
            for (const Word &ending : endings) {
                m_allowance.bytes -= std::ssize(start.text) + std::ssize(ending.text) + 1;
                if (!m_allowance.isSpent())
                    longer.push_back({start.text + ending.text, start.origins + ending.origins});
            }
        }
        results = std::move(longer);
    };
    for (const Expansion &each : expansionsIn(word)) {
        const std::optional<Words> values = valuesOf(each, word.hasDoubleQuotes || !splits);
        if (!values)
            continue;
        const bool isWholeWord = each.start == 0 && each.end == word.text.size();
        if (isWholeWord && splits && !word.hasDoubleQuotes && values->size() == 1
            && (!each.output || each.output->names.empty())) {
            m_allowance.bytes -= std::ssize(values->front().text);
            return splitIntoWords(values->front());
        }
        appendToAll({word.from(done, each.start - done)});
        appendToAll(*values);
        done = each.end;
    }
    if (done == 0)
        return {word};
    appendToAll({word.from(done)});
    return results;
}

void Variables::forEachChoice(const Words &words, const std::function<void()> &use)
{
    for (const Word &word : words) {
        for (const Expansion &each : expansionsIn(word)) {
            const auto known = m_values.find(each.name);
            if (known == m_values.end() || known->second.size() < 2 || contains(each.modifier, "[")
                || m_allowance.depth >= shell::Allowance::maxDepth)
                continue;
            Words all = std::move(known->second);
            ++m_allowance.depth;
            for (auto value = all.begin(); value != all.end() && !m_allowance.isSpent(); ++value) {
                m_allowance.words -= std::ssize(words);
                known->second = {*value};
                forEachChoice(words, use);
            }
            --m_allowance.depth;
            known->second = std::move(all);
            return;
        }
    }
    use();
}

} // namespace tw::effects
