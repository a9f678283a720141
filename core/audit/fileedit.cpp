#include "core/audit/fileedit.h"

#include <algorithm>
#include <dtl/dtl.hpp>
#include <span>

namespace tw {
namespace {

using Lines = std::span<const std::string_view>;

std::optional<std::string> diffOfReplacement(const json::Value &edit)
{
    for (const auto &[before, after] :
         {std::pair("old_string", "new_string"), std::pair("oldText", "newText"),
          std::pair("oldString", "newString"), std::pair("old_str", "new_str")}) {
        if (edit[before].isString() && edit[after].isString())
            return diffLines(edit[before].text(), edit[after].text());
    }
    return std::nullopt;
}

/// For text that starts with `*** Begin Patch`.
std::string diffOfPatch(std::string_view patch)
{
    std::string diff;
    for (const std::string_view line : splitLines(patch)) {
        if (const std::size_t name = line.find(" File: ");
            line.starts_with("***") && name != std::string_view::npos)
            diff.append(diffHeading).append(line.substr(name + 7)).append("\n");
        else if (!line.starts_with("***"))
            diff.append(line.starts_with("@@") ? "@@" : line).append("\n");
    }
    return diff;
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
    dtl::Diff<std::string_view> diff(splitLines(before), splitLines(after));
    diff.compose();
    std::string text;
    // In each run of changed lines, those that go come first.
    std::string added;
    for (const auto &[line, edit] : diff.getSes().getSequence()) {
        if (edit.type == dtl::SES_COMMON)
            text += std::exchange(added, {});
        const char mark = edit.type == dtl::SES_COMMON ? ' ' : edit.type == dtl::SES_ADD ? '+' : '-';
        (mark == '+' ? added : text).append(1, mark).append(line).append("\n");
    }
    return text + added;
}

std::optional<std::string> diffOf(const json::Value &input)
{
    for (const std::string_view key : {"command", "input", "patch", "patchText"}) {
        if (const std::string_view text = (input.isString() ? input : input[key]).text();
            text.starts_with("*** Begin Patch"))
            return diffOfPatch(text);
    }
    const std::string_view path = input[input.find("file_path")  ? "file_path"
                                        : input.find("filePath") ? "filePath"
                                                                 : "path"]
                                      .text();
    if (path.empty())
        return std::nullopt;
    Strings hunks;
    if (auto single = diffOfReplacement(input))
        hunks.push_back(std::move(*single));
    else if (const json::Value &whole = input[input.find("file_text")  ? "file_text"
                                              : input.find("contents") ? "contents"
                                                                       : "content"];
             whole.isString())
        hunks.push_back(diffLines("", whole.text()));
    for (const json::Value &edit : input["edits"].items()) {
        if (auto hunk = diffOfReplacement(edit))
            hunks.push_back(std::move(*hunk));
    }
    if (hunks.empty())
        return std::nullopt;
    const std::string header = std::string(diffHeading).append(path) + '\n';
    return header + joined(hunks, header);
}

} // namespace tw
