#include "app/cli/terminal.h"

#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/platform/file.h"
#include "core/platform/streams.h"

#include <cstdio>

namespace tw::cli {
namespace {

std::size_t characterCount(std::string_view text)
{
    return text.size() - std::ranges::count_if(text, isContinuationByte);
}

} // namespace

void printLine(std::string_view text)
{
    printJsonText(visible(text));
}

void printLines(std::string_view text)
{
    for (const std::string_view line : splitLines(text))
        printJsonText(visible(line, LineBreaks::Keep));
}

void printStreamed(std::string_view text)
{
    std::fputs(visible(text, LineBreaks::Keep).c_str(), stdout);
    std::ignore = flushOutput();
}

std::optional<std::string> readAnswer()
{
    std::optional<std::string> answer = readInputLine();
    if (!isTerminal(standardInput))
        printLine(trimmed(answer.value_or("")));
    return answer;
}

bool confirm(std::string_view question, bool atEndOfInput)
{
    discardTypedInput();
    printStreamed(std::string(question) + " [y/N] ");
    return isOneOf(lowered(trimmed(readAnswer().value_or(atEndOfInput ? "y" : ""))), {"y", "yes"});
}

void printJsonText(std::string_view text)
{
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fputc('\n', stdout);
}

void printJson(const json::Value &value)
{
    printJsonText(json::write(value));
}

std::string padded(std::string_view text, std::size_t width)
{
    std::string shown = visible(text);
    return shown.append(width - std::min(width, characterCount(shown)), ' ');
}

void Listing::add(const json::Value &object, Strings row)
{
    if (m_asJson)
        printJson(object);
    else
        m_rows.push_back(std::move(row));
}

void Listing::print() const
{
    if (m_asJson)
        return;
    if (m_rows.size() == 1)
        return printNote(m_whenEmpty);
    std::vector<std::size_t> widths(m_rows.front().size());
    for (const Strings &row : m_rows) {
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], characterCount(visible(row[i])));
    }
    for (const Strings &row : m_rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i)
            line += padded(row[i], widths[i] + 2);
        printLine(line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

void printError(std::string_view message)
{
    printNote("toolwarden: " + std::string(message));
}

void printWarning(std::string_view message)
{
    printError("warning: " + std::string(message));
}

void printNote(std::string_view message)
{
    std::fflush(stdout);
    std::fprintf(stderr, "%s\n", visible(message).c_str());
}

Result<> flushOutput()
{
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0
               ? Result<>()
               : systemFailure("cannot write to standard output");
}

void ProgressLine::clear()
{
    if (!std::exchange(m_shown, {}).empty())
        std::fputs("\r\x1b[K", stderr);
}

void ProgressLine::show(std::int64_t done, std::int64_t total)
{
    std::string amount = total > 0 ? std::to_string(100 * done / total) + '%' : grouped(done);
    if (amount == m_shown || !isTerminal(standardError))
        return;
    m_shown = std::move(amount);
    std::fprintf(stderr, "\r%s %s\x1b[K", m_label.c_str(), m_shown.c_str());
}

} // namespace tw::cli
