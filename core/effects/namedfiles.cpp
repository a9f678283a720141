#include "core/effects/namedfiles.h"

#include <QByteArray>

namespace tw {
namespace {

void addPath(NamedFiles &files, std::string_view path)
{
    if (files.paths.size() >= NamedFiles::limit)
        files.doubt = "it names more than the limit of " + grouped(NamedFiles::limit) + " files";
    else if (!path.empty())
        files.paths.emplace_back(path);
}

/// Skips the words, with any white space before each, if the text starts with them.
bool skipWords(std::string_view &text, std::initializer_list<std::string_view> words)
{
    std::string_view rest = text;
    for (const std::string_view word : words) {
        rest = trimmed(rest);
        if (!rest.starts_with(word))
            return false;
        rest.remove_prefix(word.size());
    }
    text = trimmed(rest);
    return true;
}

/// Takes what follows a line's `***`, and returns whether it is understood.
bool readPatchHeader(std::string_view header, NamedFiles &files)
{
    // Readers disagree on which control characters end a line or count as space.
    if (std::ranges::any_of(header, [](unsigned char byte) { return byte < ' ' && byte != '\t'; }))
        return false;
    if (skipWords(header, {"Move", "File:"})) {
        const std::size_t arrow = header.find("->", 1);
        files.removed.push_back(files.paths.size());
        addPath(files, trimmed(header.substr(0, arrow)));
        if (arrow != std::string_view::npos)
            addPath(files, trimmed(header.substr(arrow + 2)));
        return arrow != std::string_view::npos && header.find("->", arrow + 2) == std::string_view::npos;
    }
    const bool deletes = skipWords(header, {"Delete", "File:"});
    const bool moves = !deletes && skipWords(header, {"Move", "to:"});
    if (deletes || (moves && !files.paths.empty()))
        files.removed.push_back(files.paths.size() - (moves ? 1 : 0));
    if (deletes || moves || skipWords(header, {"Add", "File:"}) || skipWords(header, {"Update", "File:"})) {
        addPath(files, header);
        return !header.empty();
    }
    return (skipWords(header, {"Begin", "Patch"}) || skipWords(header, {"End", "Patch"})
            || skipWords(header, {"End", "of", "File"}))
           && header.find_first_not_of('*') == std::string_view::npos;
}

void addPatch(NamedFiles &files, std::string_view patch, bool isSurelyPatch)
{
    const std::size_t before = files.paths.size();
    std::string_view unread;
    for (std::size_t at = 0; at < patch.size();) {
        const std::string_view line = patch.substr(at, patch.find('\n', at) - at);
        at += line.size() + 1;
        // An indented line may be a header to Codex, or else a line of context that starts with stars.
        if (std::string_view header = line;
            skipWords(header, {"***"}) && !readPatchHeader(header, files) && line.starts_with('*'))
            unread = line;
    }
    const bool namesFiles = files.paths.size() > before;
    if (!unread.empty() && (isSurelyPatch || namesFiles))
        files.doubt = "its patch has the line " + quote(unread) + ", which cannot be read";
    else if (isSurelyPatch && !namesFiles)
        files.doubt = "its patch names no file in a form that can be read";
}

bool looksLikePatch(std::string_view text)
{
    return text.find("Begin Patch") != std::string_view::npos || text.find("\n+++ ") != std::string_view::npos
           || text.find("\n@@") != std::string_view::npos || text.starts_with("***");
}

/// Codex's account of a patch: `{PATH: {"move_path": …}}`, with or without a level for the kind of change.
void addChanges(NamedFiles &files, const json::Value &changes)
{
    const auto addTargetOf = [&](const json::Value &change) {
        for (const json::Value *holder : {&change, &change["update"], &change["kind"]})
            addPath(files, (*holder)["move_path"].text());
    };
    for (const auto &[path, change] : changes.members()) {
        if (change["type"] == "delete" || change.find("delete"))
            files.removed.push_back(files.paths.size());
        addPath(files, path);
        addTargetOf(change);
    }
    for (const json::Value &change : changes.items()) {
        addPath(files, change["path"].text());
        addTargetOf(change);
    }
}

} // namespace

bool appliesPatches(std::string_view name)
{
    return isOneOf(name, {"apply_patch", "applypatch"});
}

std::optional<std::string> pathOfFileUrl(std::string_view text)
{
    // As a browser reads it: without leading controls, tabs and line breaks, and with \ for /.
    const auto isSkipped = [](char byte) { return byte == '\t' || byte == '\n' || byte == '\r'; };
    text.remove_prefix(std::ranges::find_if(text, [](unsigned char byte) { return byte > ' '; })
                       - text.begin());
    if (text.empty() || loweredAscii(text.front()) != 'f')
        return std::nullopt;
    std::string url(trimmed(text.substr(0, text.find_first_of("?#"))));
    std::erase_if(url, isSkipped);
    if (lowered(url.substr(0, 5)) != "file:")
        return std::nullopt;
    std::ranges::replace(url, '\\', '/');
    // Readers of files mostly ignore the host.
    const std::size_t start = url.substr(5, 2) == "//" ? std::min(url.find('/', 7), url.size()) : 5;
    return QByteArray::fromPercentEncoding(QByteArray::fromStdString(url.substr(start))).toStdString();
}

NamedFiles filesOfPatch(std::string_view patch)
{
    NamedFiles files;
    addPatch(files, patch, true);
    return files;
}

NamedFiles filesNamedBy(std::string_view function, const json::Value &input, bool isShell)
{
    NamedFiles files;
    const std::string tool = lowered(trimmed(function));
    const bool isPatchTool = appliesPatches(tool);
    addPatch(files, input.text(), false);
    for (const auto &[key, value] : input.members()) {
        const bool holdsPaths =
            isOneOf(key, {"file_path", "path", "paths", "source", "destination", "notebook_path",
                          "absolute_path", "file_paths", "filePath", "target_file", "target_directory"})
            || (!isShell && isOneOf(key, {"dir_path", "include"}));
        const bool holdsUrls = holdsPaths || isOneOf(key, {"url", "urls", "uri", "uris"});
        const bool holdsPatch = !isShell && isOneOf(key, {"patch", "patchText"});
        for (const json::Value &item : value.itemsOrSelf()) {
            const std::string_view text = item.text();
            const std::optional<std::string> local = holdsUrls ? pathOfFileUrl(text) : std::nullopt;
            if (local || holdsPaths)
                addPath(files, local ? *local : text);
            else if (holdsPatch && !text.empty())
                addPatch(files, text, isPatchTool || tool == "patch" || looksLikePatch(text));
            else if (!isShell && isOneOf(key, {"command", "input"}))
                addPatch(files, text, false);
            // A tool that takes paths may only cut the scheme off.
            if (holdsPaths && text.starts_with("file:///") && text.substr(7) != local)
                addPath(files, text.substr(7));
        }
    }
    // Other tools have "changes" too, whose keys are no paths.
    const auto isFileChange = [](const json::Member &change) {
        return change.key.starts_with('/')
               || isOneOf(change.value["type"].text(), {"add", "update", "delete"});
    };
    if (isPatchTool || std::ranges::any_of(input["changes"].members(), isFileChange))
        addChanges(files, input["changes"]);
    if (const json::Value &operation = input["operation"]; tool.starts_with("apply_patch")) {
        if (operation["type"] == "delete_file")
            files.removed.push_back(files.paths.size());
        addPath(files, operation["path"].text());
    }
    if (isPatchTool && files.paths.empty())
        files.doubt = "its patch names no file in a form that can be read";
    return files;
}

} // namespace tw
