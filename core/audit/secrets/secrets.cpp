#include "core/audit/secrets/secrets.h"

#include "core/audit/secrets/names.h"
#include "core/audit/secrets/options.h"
#include "core/audit/secrets/search.h"

namespace tw {
namespace secrets {
namespace {

/// Spans that overlap or touch share a mark.
std::optional<std::string> withMarks(std::string_view text, Spans spans)
{
    std::erase_if(spans, [&](Span span) { return span.empty() || span.in(text) == redactedMark; });
    if (spans.empty())
        return std::nullopt;
    std::ranges::sort(spans, {}, &Span::start);
    std::string result;
    result.reserve(text.size());
    std::size_t copied = 0;
    for (const Span span : spans) {
        if (span.start > copied || result.empty())
            result.append(text.substr(copied, span.start - copied)).append(redactedMark);
        copied = std::max(copied, span.end);
    }
    return std::move(result.append(text.substr(copied)));
}

} // namespace
} // namespace secrets

std::optional<std::string> withoutSecrets(std::string_view text, Syntax syntax)
{
    // Hiding a value that holds a quote changes how the rest of its line reads, so the result is searched
    // again. The limit keeps the time linear.
    constexpr int maxPasses = 8;
    std::optional<std::string> result;
    for (int pass = 0; pass < maxPasses; ++pass) {
        auto next = secrets::withMarks(text, syntax == Syntax::Shell ? secrets::findInShell(text)
                                                                     : secrets::findInText(text));
        if (!next)
            break;
        result = std::move(next);
        text = *result;
    }
    return result;
}

bool isSecretName(std::string_view name)
{
    return secrets::certaintyOf(name) >= secrets::Certainty::Likely;
}

std::optional<Strings> argvWithoutSecrets(std::span<const std::string_view> words)
{
    std::vector<secrets::WordPart> parts = secrets::findInArguments(words);
    if (parts.empty())
        return std::nullopt;
    std::vector<secrets::Spans> spans(words.size());
    for (const secrets::WordPart &part : parts)
        spans[part.word].push_back(part.span);
    Strings result;
    for (std::size_t i = 0; i < words.size(); ++i)
        result.push_back(secrets::withMarks(words[i], std::move(spans[i])).value_or(std::string(words[i])));
    return result;
}

} // namespace tw
