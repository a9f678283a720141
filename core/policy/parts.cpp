#include "core/policy/parts.h"

#include "core/effects/namedfiles.h"
#include "core/effects/workingfolders.h"
#include "core/json/write.h"
#include "core/policy/toolkinds.h"
#include "core/shell/programs.h"

#include <climits>

namespace tw {
namespace {

using Role = Part::Role;
using shell::Word;

class PartFinder {
public:
    PartFinder(PartsWanted wanted, PathResolver &resolver)
        : m_wanted(wanted)
        , m_resolver(resolver)
    {
    }

    std::vector<Part> parts;

    void addFile(Part part, const Strings &folders, const std::string &path)
    {
        for (const std::string &folder : m_wanted.paths ? folders : Strings{""}) {
            const std::string whole = pathFrom(folder, path);
            addOnce(part.paths, cleanedPath(whole));
            if (m_wanted.paths && whole.starts_with('/'))
                addOnce(part.paths, m_resolver.realOf(whole));
        }
        parts.push_back(std::move(part));
    }

    void addFiles(const Part &like, const Strings &folders, const NamedFiles &files)
    {
        // What a file name holds after a zero byte never reaches the kernel.
        for (const std::string &file : files.paths)
            addFile(like, folders, withHomeExpanded(file.c_str(), m_resolver.files()));
        if (!files.doubt.empty()) {
            Part &unknown = parts.emplace_back(like);
            unknown.doubt = files.doubt;
            unknown.hidesWords = true;
        }
    }

    void addCommandLine(const json::Value &command, const std::string &cwd)
    {
        shell::Allowance allowance(command.isString() ? command.text().size() : json::write(command).size());
        m_allowance = &allowance;
        WorkingFolders where({}, {cwd});
        shell::Command argv;
        allowance.words -= std::ssize(command.items());
        for (const json::Value &word : allowance.isSpent() ? std::span<const json::Value>() : command.items())
            argv.words.push_back(Word::literal(json::plainText(word)));
        if (command.isString())
            addScript(command.text(), {}, {}, {cwd});
        else if (!argv.words.empty())
            addCommand(argv, {}, {}, where);
        else if (!command.isNull() && !command.isArray())
            parts.push_back(doubtful({}, json::write(command), "it is " + std::string(command.typeName())));
        if (allowance.isSpent() || m_resolver.isSpent())
            parts.push_back(
                doubtful({}, json::plainText(command), "it expands to more than the limits allow"));
    }

private:
    static Part doubtful(Part part, std::string_view line, std::string cause)
    {
        part.commands = std::make_shared<const Strings>(Strings{shortened(line, 1000)});
        part.doubt = std::move(cause);
        part.hidesWords = true;
        return part;
    }

    /// `around` is the command that runs the script, and `like` has the role and owner for its parts.
    void addScript(std::string_view text, const shell::Command &around, const Part &like,
                   const Strings &start)
    {
        const shell::Script script = shell::parse(text, *m_allowance);
        ++m_allowance->depth;
        WorkingFolders folders(script, start);
        for (shell::Command command : script.commands) {
            folders.enter(command);
            command.readsPipe |= (around.readsPipe || around.hereText) && !command.hereText;
            addCommand(command, command.hereText ? script.hereTexts[*command.hereText].text : "", like,
                       folders);
        }
        --m_allowance->depth;
        if (!script.problem.empty())
            parts.push_back(doubtful(like, text, "it does not parse: " + script.problem));
    }

    void addCommand(const shell::Command &command, std::string_view hereText, const Part &like,
                    WorkingFolders &where)
    {
        Part part = like;
        shell::Command innermost{.isConditional = command.isConditional};
        if (const Word *script = shell::scriptOfBareShell(command.words)) {
            addScript(script->text, command, like, where.present());
            for (const Word &word : std::span(command.words).subspan(3))
                addOperand({word}, part, where);
        } else if (!command.words.empty()) {
            shell::Unwrapped unwrapped = shell::unwrap(command.words, *m_allowance);
            part.commands = std::make_shared<const Strings>(std::move(unwrapped.forms));
            part.hidesWords = unwrapped.runsItsInput && command.readsPipe;
            part.doubt = part.hidesWords               ? "a script is piped to a shell"
                         : unwrapped.hasUnknownProgram ? "its program is known only when it runs"
                                                       : "";
            const Part inner{.role = Role::Inner,
                             .owner = like.role == Role::Own ? parts.size() : like.owner};
            parts.push_back(part);
            for (const std::string &text : unwrapped.scripts)
                addScript(text, command, inner, where.present());
            if (unwrapped.runsItsInput && !hereText.empty())
                addScript(hereText, {}, inner, where.present());
            addFilesOf(command, unwrapped.calls, hereText, part, where);
            // `builtin cd` moves the shell, and `sudo cd` does not.
            innermost.isConditional |= unwrapped.calls.size() > 1;
            innermost.words = unwrapped.calls.empty() ? shell::Words() : std::move(unwrapped.calls.back());
        }
        addWordsAround(command, part, where);
        if (m_wanted.paths && changesFolder(innermost.words))
            where.follow({&innermost.words, 1},
                         innermost.isConditional ? Certainty::None : Certainty::IfThere, m_resolver);
    }

    void addWordsAround(const shell::Command &command, const Part &part, const WorkingFolders &where)
    {
        for (const Word &written : command.operands) {
            for (const Word &word : shell::expandBraces(written, *m_allowance))
                addOperand({word}, part, where);
        }
        for (const shell::Redirection &each : command.redirections) {
            const Part like{.role = part.role,
                            .kind = each.writes ? kinds::fileWrite : kinds::fileRead,
                            .owner = part.owner};
            for (const Word &file : shell::expandBraces(each.file, *m_allowance)) {
                if (file.text != "/dev/null")
                    addWord(like, file, where);
            }
        }
    }

    void addFilesOf(const shell::Command &command, const std::vector<shell::Words> &calls,
                    std::string_view hereText, const Part &part, const WorkingFolders &where)
    {
        if (!calls.empty() && appliesPatches(shell::programOf(calls.back())) && !m_allowance->isSpent()) {
            m_allowance->bytes -= 4 * std::ssize(hereText);
            addFiles({.role = part.role, .kind = kinds::fileWrite, .owner = part.owner}, where.present(),
                     filesOfPatch(calls.back().size() > 1 ? calls.back()[1].text : hereText));
        }
        if (!m_wanted.operands)
            return;
        for (auto word = command.words.begin(); word != command.words.end() && word->isAssignment(); ++word)
            addOperand({word->from(word->text.find('=') + 1)}, part, where);
        for (auto call = calls.begin(); call != calls.end(); ++call) {
            // A wrapper's last words are the inner command's, and only that knows which of them are text.
            const bool wraps =
                call + 1 != calls.end() && shell::programOf(*call) != "find" && call[1].size() < call->size();
            for (const shell::Operand &operand :
                 shell::operandsOf({call->begin(), call->end() - (wraps ? std::ssize(call[1]) : 0)}))
                addOperand(operand, part, where);
        }
    }

    void addOperand(const shell::Operand &operand, const Part &command, const WorkingFolders &where)
    {
        const std::optional<std::string> local =
            operand.word.hasExpansion() ? std::nullopt : pathOfFileUrl(operand.word.text);
        Word word = local ? Word::literal(*local) : operand.word;
        // No shell expands a ~ in an argv or after --file=, but many programs do.
        if (word.text.starts_with('~'))
            word.origins.front() = Word::Plain;
        if (m_wanted.operands && !word.text.empty() && word.text.size() < PATH_MAX
            && word.text.find('\n') == std::string::npos && !withHome(word, m_resolver.files()).hasExpansion()
            && word.text.find("://") == std::string::npos)
            addWord({Role::Operand, operand.isWritten ? kinds::fileWrite : kinds::fileRead, command.commands},
                    word, where);
    }

    void addWord(const Part &like, const Word &written, const WorkingFolders &where)
    {
        const Word word = withHome(written, m_resolver.files());
        if (word.hasExpansion()) {
            // Only the names after the last variable are known.
            const std::size_t known = word.text.find('/', word.origins.rfind(Word::Expansion));
            return addFile(like, {""},
                           known == std::string::npos ? word.text.substr(word.text.rfind('/') + 1)
                                                      : '.' + word.text.substr(known));
        }
        addFile(like, where.present(), word.text);
        for (const std::string &folder :
             m_wanted.paths &&word.findPlain("*?[") != std::string::npos ? where.present() : Strings()) {
            const std::string pattern = pathFrom(asGlob(Word::literal(folder)), asGlob(word));
            for (const std::string &match : pattern.starts_with('/') ? m_resolver.expand(pattern) : Strings())
                addFile(like, {""}, match);
        }
    }

    PartsWanted m_wanted;
    PathResolver &m_resolver;
    shell::Allowance *m_allowance = nullptr;
};

} // namespace

std::string Part::describe() const
{
    if (!effectName.empty())
        return "a call that " + explanation;
    if (paths.empty())
        return commands ? "the command " + quote(commands->front()) : doubt.empty() ? "" : "the call";
    const std::string other = paths.size() > 1 ? " (or " + shortened(paths[1], 300) + ')' : "";
    return (kind == nullptr                              ? "the path "
            : kind == std::string_view(kinds::fileWrite) ? "writing "
                                                         : "reading ")
           + shortened(paths.front(), 300) + other;
}

std::vector<Part> partsOf(const CallToRead &call, PartsWanted wanted, PathResolver &resolver)
{
    const json::Value &input = call.input;
    const bool isShell = call.use == ToolUse::Shell;
    PartFinder finder(wanted, resolver);
    const std::string folder = wanted.paths ? workingFolderOf(call, resolver.files()) : "";
    for (const std::string_view key : {"command", "cmd"}) {
        if (isShell && input.find(key))
            finder.addCommandLine(input[key], folder);
    }
    if (wanted.paths)
        finder.addFiles({}, {folder}, filesNamedBy(call.function, input, isShell));
    // A line of only redirections is still a use of the shell.
    if (std::ranges::none_of(finder.parts,
                             [](const Part &part) { return part.role == Role::Own && !part.kind; }))
        finder.parts.emplace_back();
    return std::move(finder.parts);
}

} // namespace tw
