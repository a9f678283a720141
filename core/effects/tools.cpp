#include "core/effects/reader.h"
#include "core/json/write.h"
#include "core/shell/programs.h"

namespace tw {
namespace {

std::size_t bytesOfTextIn(const json::Value &input)
{
    std::size_t bytes = input.text().size();
    for (const json::Member &member : input.members()) {
        for (const json::Value &item : member.value.itemsOrSelf())
            bytes += item.text().size();
    }
    return bytes;
}

} // namespace

std::string workingFolderOf(const CallToRead &call, const FileSystem &files)
{
    std::string folder = withHomeExpanded(call.cwd, files);
    for (const std::string_view key : {"workdir", "working_directory", "dir_path", "directory", "cwd"}) {
        if (call.use == ToolUse::Shell && !call.input[key].text().empty())
            folder = pathFrom(folder, withHomeExpanded(call.input[key].text(), files));
    }
    return folder;
}

Reading readCall(const CallToRead &call, const effects::Knowledge &knowledge, PathResolver &resolver)
{
    return effects::Reader(knowledge, resolver, bytesOfTextIn(call.input)).read(call);
}

namespace effects {
namespace {

/// As a tool takes it: `~` is the home folder, and nothing else is special. A zero byte ends it.
shell::Word fileWord(std::string_view path, const FileSystem &files)
{
    return shell::Word::literal(withHomeExpanded(path.substr(0, path.find('\0')), files));
}

bool hasWord(std::string_view tool, std::initializer_list<std::string_view> words)
{
    return std::ranges::any_of(splitAt(tool, "_-./\\ "),
                               [&](const std::string &each) { return isOneOf(each, words); });
}

} // namespace

Reader::Reader(const Knowledge &knowledge, PathResolver &resolver, std::size_t inputBytes)
    : m_knowledge(knowledge)
    , m_resolver(resolver)
    , m_allowance(inputBytes)
{
}

Reading Reader::read(const CallToRead &call) &&
{
    m_context.folders = {workingFolderOf(call, m_resolver.files())};
    if (call.use == ToolUse::Shell) {
        readShellTool(call);
    } else {
        startSource({});
        m_context.isOutermost = false;
        readFileTool(call);
        readOtherArguments(call);
    }
    if (m_allowance.isSpent() || m_resolver.isSpent() || m_hasLeftOut) {
        m_reading.sources.emplace_back();
        addUnknown("it expands to more than the limits allow");
        m_reading.isCutShort = true;
    }
    return std::move(m_reading);
}

void Reader::readShellTool(const CallToRead &call)
{
    const bool isPowerShell = isOneOf(lowered(call.function), {"powershell", "pwsh"})
                              || hasWord(lowered(call.input["shell"].text()), {"powershell", "pwsh"});
    for (const std::string_view key : {"command", "cmd"}) {
        const json::Value &command = call.input[key];
        Words argv;
        for (const json::Value &word : (m_allowance.words -= std::ssize(command.items())) < 0
                                           ? std::span<const json::Value>()
                                           : command.items())
            argv.push_back(Word::literal(json::plainText(word)));
        if (const Word *script = shell::scriptOfBareShell(argv); script && argv.size() == 3) {
            show(readScript(script->text, shell::Dialect::Zsh, {}));
        } else if (command.isString()) {
            show(readScript(command.text(), isPowerShell ? shell::Dialect::PowerShell : shell::Dialect::Zsh,
                            {}));
        } else if (!argv.empty()) {
            startSource({shell::joinedWords(argv)});
            show(readCommand(argv, {}));
        } else if (!command.isNull() && !command.isArray()) {
            startSource({shortened(json::write(command), 1000)});
            addUnknown("it is " + std::string(command.typeName()));
        }
    }
}

void Reader::addPatchedFiles(const NamedFiles &files)
{
    for (std::size_t i = 0; i < files.paths.size(); ++i) {
        const bool isRemoved = std::ranges::binary_search(files.removed, i);
        addFile(isRemoved ? EffectKind::FileDelete : EffectKind::FileWrite,
                fileWord(files.paths[i], m_resolver.files()));
    }
    if (!files.doubt.empty())
        addUnknown(files.doubt);
}

void Reader::readFileTool(const CallToRead &call)
{
    const json::Value &input = call.input;
    const std::string tool = lowered(call.function);
    const NamedFiles named = filesNamedBy(call.function, input, false);
    Words files;
    for (const std::string &path : named.paths)
        files.push_back(fileWord(path, m_resolver.files()));
    // Of an unknown tool, only the name can tell what it does with a path.
    const bool isOfFiles = call.use == ToolUse::Reads || call.use == ToolUse::Writes
                           || hasWord(tool, {"file", "files", "directory", "folder"});
    if (isOfFiles && hasWord(tool, {"delete", "remove"})) {
        for (const Word &file : files)
            addDelete(file);
    } else if (const std::string_view source = input["source"].text();
               isOfFiles && !source.empty() && hasWord(tool, {"move", "copy", "rename"})) {
        const Word from = fileWord(source, m_resolver.files());
        save(fileWord(input["destination"].text(), m_resolver.files()), contentOf(from));
        if (!hasWord(tool, {"copy"}))
            addDelete(from);
    } else if (call.use == ToolUse::Writes || appliesPatches(tool)
               || (call.use == ToolUse::Other && isOfFiles
                   && hasWord(tool, {"write", "edit", "create", "append"}))) {
        if (input.find("content") && files.size() == 1)
            save(files.front(), {});
        else
            addPatchedFiles(named);
    } else if (call.use == ToolUse::Reads || isOfFiles || input.find("url") || input.find("uri")) {
        Words picked;
        for (const std::string_view key : {"glob", "include_pattern", "file_glob", "include"}) {
            for (const json::Value &patterns : input[key].itemsOrSelf()) {
                for (const std::string &written :
                     splitAt(patterns.text(), contains(patterns.text(), "{") ? " " : " ,")) {
                    for (const Word &pattern : shell::expandBraces(
                             {written, std::string(written.size(), Word::Plain)}, m_allowance)) {
                        if (!pattern.text.starts_with('!'))
                            picked.push_back(pathWord(files.empty() || key == "include" ? Word::literal(".")
                                                                                        : files.front(),
                                                      Word::literal(pattern.text)));
                    }
                }
            }
        }
        if (files.empty() && picked.empty() && call.use == ToolUse::Reads)
            files.push_back(Word::literal("."));
        std::ranges::move(picked, std::back_inserter(files));
        const bool onlyNames =
            hasWord(tool, {"glob", "ls", "list", "tree", "info"}) || input["target"] == "files"
            || isOneOf(input["output_mode"].text(), {"files_with_matches", "files_only", "count"});
        const Stream content = printed(files, {});
        if (!onlyNames)
            show(content);
        if (!named.doubt.empty())
            addUnknown(named.doubt);
    }
}

void Reader::readOtherArguments(const CallToRead &call)
{
    const json::Value &input = call.input;
    const std::string tool = lowered(call.function);
    const auto run = [&](const json::Value &code, Flow language) {
        if (code.isString())
            show(runCode({true, Word::literal(code.text())}, language));
    };
    // The text of a search is no statement, whatever it says.
    const bool isSearch = call.use != ToolUse::Other || contains(tool, "search");
    for (const std::string_view key : {"sql", "query", "statement", "statements"}) {
        for (const json::Value &text : input[key].itemsOrSelf())
            run(isSearch && key == "query" ? json::Value() : text, Flow::Sql);
    }
    if (hasWord(tool, {"execute", "exec", "run", "eval", "repl", "bash", "shell", "terminal", "process"})
        && call.use == ToolUse::Other) {
        run(input["code"], Flow::Script);
        run(input["command"], Flow::Shell);
    }

    const bool removes =
        call.use == ToolUse::Other && hasWord(tool, {"drop", "delete", "destroy", "truncate"});
    if (removes && hasWord(tool, {"database", "table", "collection", "bucket", "volume"}))
        add({EffectKind::DataDestroy});
    else if (removes && hasWord(tool, {"kubectl", "repository", "cluster", "namespace", "instance", "stack"}))
        add({EffectKind::InfraDestroy});
    else if (hasWord(tool, {"merge"}) && hasWord(tool, {"pull", "pr"}))
        add({EffectKind::Publish});

    const bool sends = isOneOf(lowered(input["method"].text()), {"post", "put", "patch"});
    const auto addAddress = [&](std::string_view url) {
        if (!url.empty() && !pathOfFileUrl(url))
            add({sends ? EffectKind::NetSend : EffectKind::NetFetch, {}, hostOf(url)});
    };
    for (const std::string_view key : {"url", "urls"}) {
        for (const json::Value &url : input[key].itemsOrSelf())
            addAddress(url.text());
    }
    // One tool takes its addresses inside a prompt.
    for (const std::string &word :
         tool == "web_fetch" ? splitAt(input["prompt"].text(), " \t\n()<>\"',") : Strings()) {
        if (contains(word, "://"))
            addAddress(word);
    }
    if (contains(tool, "web") && contains(tool, "search"))
        add({EffectKind::NetFetch});
    // What an unknown tool does besides is not known.
    if (call.use == ToolUse::Other)
        markIncomplete();
}

} // namespace effects
} // namespace tw
