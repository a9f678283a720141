#include "core/audit/fileedit.h"

#include <algorithm>
#include <span>

namespace tw {
namespace {

using Lines = std::span<const std::string_view>;

void appendLines(std::string &diff, char mark, Lines lines)
{
    for (const std::string_view line : lines)
        diff.append(1, mark).append(line).append("\n");
}

/// Keeps the longest common subsequence. Past a million line pairs, all is shown as replaced.
void appendChanged(std::string &diff, Lines before, Lines after)
{
    std::size_t i = 0;
    std::size_t j = 0;
    if (before.size() * after.size() <= 1'000'000) {
        std::vector common(before.size() + 1, std::vector<int>(after.size() + 1));
        for (std::size_t row = before.size(); row-- > 0;) {
            for (std::size_t column = after.size(); column-- > 0;) {
                common[row][column] = before[row] == after[column]
                                          ? common[row + 1][column + 1] + 1
                                          : std::max(common[row + 1][column], common[row][column + 1]);
            }
        }
        while (i < before.size() && j < after.size()) {
            if (before[i] == after[j]) {
                appendLines(diff, ' ', before.subspan(i++, 1));
                ++j;
            } else if (common[i + 1][j] >= common[i][j + 1]) {
                appendLines(diff, '-', before.subspan(i++, 1));
            } else {
                appendLines(diff, '+', after.subspan(j++, 1));
            }
        }
    }
    appendLines(diff, '-', before.subspan(i));
    appendLines(diff, '+', after.subspan(j));
}

std::optional<std::string> diffOfReplacement(const json::Value &edit)
{
    for (const auto &[before, after] :
         {std::pair("old_string", "new_string"), std::pair("oldText", "newText")}) {
        if (edit[before].isString() && edit[after].isString())
            return diffLines(edit[before].text(), edit[after].text());
    }
    return std::nullopt;
}

} // namespace

std::string withContext(std::string_view diff, std::size_t lines)
{
    const std::vector<std::string_view> all = splitLines(diff);
    std::string shown;
    bool isInGap = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::size_t first = i - std::min(i, lines);
        const bool isNear =
            std::ranges::any_of(Lines(all).subspan(first, std::min(all.size(), i + lines + 1) - first),
                                [](std::string_view line) { return !line.starts_with(' '); });
        if (!std::exchange(isInGap, !isNear) || isNear)
            shown.append(isNear ? all[i] : "@@").append("\n");
    }
    return shown;
}

std::string diffLines(std::string_view before, std::string_view after)
{
    const std::vector<std::string_view> oldLines = splitLines(before);
    const std::vector<std::string_view> newLines = splitLines(after);
    const std::size_t head = std::ranges::mismatch(oldLines, newLines).in1 - oldLines.begin();
    const Lines oldRest = Lines(oldLines).subspan(head);
    const Lines newRest = Lines(newLines).subspan(head);
    const std::size_t tail =
        std::mismatch(oldRest.rbegin(), oldRest.rend(), newRest.rbegin(), newRest.rend()).first
        - oldRest.rbegin();

    std::string diff;
    appendLines(diff, ' ', Lines(oldLines).first(head));
    appendChanged(diff, oldRest.first(oldRest.size() - tail), newRest.first(newRest.size() - tail));
    appendLines(diff, ' ', oldRest.last(tail));
    return diff;
}

std::optional<std::string> diffOf(const json::Value &input)
{
    const std::string_view path = input.find("file_path") ? input["file_path"].text() : input["path"].text();
    if (path.empty())
        return std::nullopt;
    Strings hunks;
    if (auto single = diffOfReplacement(input))
        hunks.push_back(std::move(*single));
    else if (input["content"].isString())
        hunks.push_back(diffLines("", input["content"].text()));
    for (const json::Value &edit : input["edits"].items()) {
        if (auto hunk = diffOfReplacement(edit))
            hunks.push_back(std::move(*hunk));
    }
    if (hunks.empty())
        return std::nullopt;
    const std::string header = "@@ " + std::string(path) + '\n';
    return header + joined(hunks, header);
}

} // namespace tw
