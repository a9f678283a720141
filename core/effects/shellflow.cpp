#include "core/effects/inlinescript.h"
#include "core/effects/reader.h"
#include "core/effects/sql.h"
#include "core/shell/programs.h"

namespace tw::effects {
namespace {

using shell::Dialect;

/// `python3.12`, `git.exe` and `prisma@latest` are known by the plain name.
std::string plainNameOf(const shell::Words &call)
{
    std::string name(shell::programOf(call));
    name.erase(std::min(name.find('@', 1), name.size()));
    name.erase(name.ends_with(".exe") || name.ends_with(".cmd") ? name.size() - 4 : name.size());
    if (name.starts_with("python") || name.starts_with("pip") || name.starts_with("mkfs."))
        name.erase(std::min(name.find_first_of("0123456789."), name.size()));
    return name;
}

std::optional<std::string_view> posixNameOfCd(std::string_view cmdlet)
{
    const std::string name = lowered(cmdlet);
    if (isOneOf(name, {"set-location", "sl", "chdir", "push-location"}))
        return "pushd";
    return name == "pop-location" ? std::optional("popd") : std::nullopt;
}

bool endsTheScript(const shell::Command &command)
{
    return !command.words.empty() && isOneOf(command.words.front().text, {"exit", "return"});
}

} // namespace

Reader::Level::Level(Reader &reader)
    : m_reader(reader)
    , m_outer(reader.m_context)
{
    ++m_reader.m_allowance.depth;
}

Reader::Level::~Level()
{
    --m_reader.m_allowance.depth;
    m_reader.m_context = std::move(m_outer);
}

bool Reader::Level::isTooDeep() const
{
    if (m_reader.m_allowance.depth > shell::Allowance::maxDepth)
        m_reader.m_allowance.words = -1;
    return m_reader.m_allowance.isSpent();
}

Stream Reader::readScript(std::string_view text, Dialect dialect, const Stream &input)
{
    const Level level(*this);
    if (level.isTooDeep())
        return {};
    m_context.dialect = dialect;
    m_context.rule = nullptr;
    // The commands before the point where a line is too long to read still count.
    const shell::Allowance before = m_allowance;
    const shell::Script script = shell::parse(text, m_allowance, dialect);
    const bool isCut = m_allowance.isSpent();
    if (isCut && m_context.isOutermost)
        m_allowance = before;

    std::vector<Stream> streams(script.streamCount);
    std::vector<const std::string *> substitutionOf(script.streamCount);
    for (const shell::Substitution &each : script.substitutions)
        substitutionOf[each.stream] = &each.text;
    WorkingFolders folders(script, m_context.folders);
    const std::vector<bool> isReadWhenCalled = defineFunctions(script);
    for (const shell::Command &command : script.commands) {
        if (m_allowance.isSpent() || isReadWhenCalled[&command - script.commands.data()])
            continue;
        folders.enter(command);
        m_context.folders = folders.present();
        const bool exitsOnFailure = &command != &script.commands.back() && endsTheScript((&command)[1]);
        const Certainty certainty = m_stopsOnError || exitsOnFailure ? Certainty::Always
                                    : command.isConditional          ? Certainty::None
                                                                     : Certainty::IfThere;
        Stream given = command.hereText         ? inputOf(script.hereTexts[*command.hereText])
                       : command.readsFrom != 0 ? streams[command.readsFrom]
                                                : input;
        m_allowance.bytes -= given.text ? std::ssize(given.text->text) / 4 : 0;
        m_allowance.words -= std::ssize(given.names) + std::ssize(given.files) + std::ssize(given.secrets);
        streams[command.writesTo].append(readStatement(command, std::move(given), folders, certainty));
        if (const std::string *substitution = substitutionOf[command.writesTo]) {
            m_allowance.words -= std::ssize(streams[command.writesTo].names);
            m_variables.setOutput(*substitution, streams[command.writesTo]);
        }
    }
    if (!script.problem.empty()) {
        startSource({shortened(text, 1000)});
        addUnknown("it does not parse: " + script.problem);
    }
    m_allowance.words = isCut ? -1 : m_allowance.words;
    return std::move(streams.front());
}

/// A function that the line calls is read then, with its arguments. Any other is read where it stands.
std::vector<bool> Reader::defineFunctions(const shell::Script &script)
{
    std::vector<bool> isReadWhenCalled(script.commands.size());
    std::set<std::string_view> called;
    for (const shell::Command &each :
         script.functions.empty() ? std::span<const shell::Command>() : script.commands)
        called.insert(each.words.empty() ? "" : std::string_view(each.words.front().text));
    for (const shell::Function &function : script.functions) {
        if (called.contains(function.name) && m_functions.emplace(function.name, function.body).second)
            std::fill(isReadWhenCalled.begin() + std::ptrdiff_t(function.firstCommand),
                      isReadWhenCalled.begin() + std::ptrdiff_t(function.endOfCommands), true);
    }
    return isReadWhenCalled;
}

Stream Reader::callFunction(const Words &call, const Stream &input)
{
    for (std::size_t i = 1; i < std::min<std::size_t>(call.size(), 10); ++i)
        m_variables.assign(std::to_string(i), {call[i]});
    m_variables.assign("@", {call.begin() + 1, call.end()});
    // While it is taken out, a function that calls itself ends, and one named `rm` reaches the real one.
    auto function = m_functions.extract(call.front().text);
    Stream output = runCode({true, Word::literal(function.mapped())}, Flow::Shell, input);
    m_functions.insert(std::move(function));
    return output;
}

Stream Reader::readStatement(const shell::Command &command, Stream input, WorkingFolders &folders,
                             Certainty certainty)
{
    const auto expanded = [&](const Words &written) {
        Words words;
        words.reserve(written.size());
        for (const Word &word : written) {
            if (word.hasExpansion())
                std::ranges::move(m_variables.expand(word, !word.isAssignment()), std::back_inserter(words));
            else
                words.push_back(word);
        }
        return words;
    };
    if (m_context.dialect == Dialect::PowerShell && !input.names.empty())
        m_variables.assign("_", input.names);
    if (!command.loopVariable.empty()) {
        Words values;
        for (const Word &word : expanded(command.operands))
            std::ranges::move(shell::expandBraces(word, m_allowance), std::back_inserter(values));
        m_variables.assign(command.loopVariable, std::move(values));
    }
    for (const shell::Redirection &each : command.redirections) {
        if (each.writes)
            continue;
        startSource({.isRedirection = true});
        input = printed(expanded({each.file}), {});
    }

    Stream output;
    // A bare `bash -c` is no command of its own: those in its script are the outermost ones.
    if (const Word *script = shell::scriptOfBareShell(command.words); script && command.words.size() == 3)
        return redirected(command, readScript(script->text, Dialect::Zsh, input));
    if (!command.words.empty())
        startSource({shell::joinedWords(command.words)});
    if (command.loopInput)
        input = printed(expanded({*command.loopInput}), {});
    std::vector<Words> changesOfFolder;
    m_variables.forEachChoice(command.words, [&] {
        Words words = expanded(command.words);
        if (words.empty() || readBuiltin(words, command, input))
            return;
        if (m_context.dialect == Dialect::PowerShell)
            words.front() = Word::literal(posixNameOfCd(words.front().text).value_or(words.front().text));
        if (changesFolder(words))
            changesOfFolder.push_back(std::move(words));
        else
            output.append(m_functions.contains(words.front().text) ? callFunction(words, input)
                                                                   : readCommand(words, input));
    });
    if (!changesOfFolder.empty())
        changeFolder(std::move(changesOfFolder), folders, certainty);
    return redirected(command, std::move(output));
}

Stream Reader::inputOf(const Word &hereText)
{
    const Words texts = hereText.hasExpansion() ? m_variables.expand(hereText, false) : Words{hereText};
    Stream input = carriedBy(texts).filtered();
    input.text = texts.empty() ? hereText : texts.front();
    return input;
}

void Reader::changeFolder(std::vector<Words> choices, WorkingFolders &folders, Certainty certainty)
{
    const Words &call = choices.front();
    if ((call.front().text == "popd" || call.back().text == "-") && !m_leftFolders.empty()) {
        choices.clear();
        for (const std::string &folder : m_leftFolders.back())
            choices.push_back({Word::literal("cd"), Word::literal(folder.empty() ? "-" : folder)});
        m_leftFolders.pop_back();
        return folders.follow(choices, certainty == Certainty::None ? certainty : Certainty::Always,
                              m_resolver);
    }
    const auto isCreated = [&](const std::string &path) {
        const std::string folder = cleanedPath(path);
        const auto next = m_created.lower_bound(folder);
        return folder.ends_with("XXXXXX") || (next != m_created.end() && isWithin(*next, folder));
    };
    if (certainty == Certainty::IfThere && call.size() > 1
        && std::ranges::any_of(pathsOf(call.back()), isCreated))
        certainty = Certainty::Always;
    m_leftFolders.push_back(folders.present());
    folders.follow(choices, certainty, m_resolver);
}

Stream Reader::redirected(const shell::Command &command, Stream output)
{
    for (const auto &[written, writes, takesOutput, appends] : command.redirections) {
        if (!writes || (written.text == "/dev/null" && !takesOutput))
            continue;
        startSource({.isRedirection = true});
        const Stream content = takesOutput ? std::exchange(output, {.isConnected = true}) : Stream();
        for (const Word &each : m_variables.expand(written)) {
            for (const Word &file : shell::expandBraces(each, m_allowance))
                save(file, content, !appends);
        }
    }
    return output;
}

void Reader::assign(const Word &assignment, bool keepsEarlier)
{
    const std::size_t equals = assignment.text.find('=');
    const std::size_t end = assignment.text.find_first_of("=+[");
    Word value = assignment.from(equals + 1);
    const bool isArray = value.text.starts_with('(') && value.origins.starts_with(Word::Expansion)
                         && m_context.dialect != Dialect::Fish;
    Words values{withHome(value, m_resolver.files())};
    if (isArray) {
        const shell::Script items =
            shell::parse(": " + value.text.substr(1, value.text.size() - 2), m_allowance);
        values.clear();
        for (const Word &item : items.commands.empty() ? Words() : items.commands.back().words)
            std::ranges::move(m_variables.expand(item), std::back_inserter(values));
        values.erase(values.begin(), values.begin() + (values.empty() ? 0 : 1));
    }
    m_variables.assign(assignment.text.substr(0, end), std::move(values), keepsEarlier || end != equals);
}

/// Follows those that are about variables. Returns whether nothing more is to be read.
bool Reader::readBuiltin(const Words &words, const shell::Command &command, const Stream &input)
{
    const std::string &name = words.front().text;
    const bool declares = words.size() > 1 && words.back().isAssignment()
                          && isOneOf(name, {"export", "local", "declare", "typeset", "readonly"});
    std::string previous;
    auto word = words.begin() + (declares ? 1 : 0);
    for (; word != words.end() && (declares || word->isAssignment()); ++word) {
        // One assignment has become several if its value is any of several.
        if (std::string variable = word->text.substr(0, word->text.find('=')); word->isAssignment())
            assign(*word, std::exchange(previous, variable) == variable || command.isConditional);
    }
    if (word == words.end())
        return true;
    if (word->text == "read" && words.back().text.find('-') != 0) {
        m_variables.assign(words.back().text, wordsIn(input));
        return true;
    }
    if (isOneOf(name, {"[", "[[", "test"})) {
        for (const Word &tested : words) {
            m_variables.guardThoseIn(tested);
            for (const std::string &path : contains(tested.text, ".") ? pathsOf(tested) : Strings())
                m_tested.insert(cleanedPath(path));
        }
        return true;
    }
    if (name != "set" || words.size() < 2)
        return false;
    const auto operand = std::find_if(words.begin() + 1, words.end(),
                                      [](const Word &each) { return !each.text.starts_with('-'); });
    if (m_context.dialect == Dialect::Fish && operand != words.end()) {
        m_variables.assign(operand->text, {operand + 1, words.end()}, command.isConditional);
        return true;
    }
    for (const Word &option : std::span(words).subspan(1)) {
        const bool isShort = option.text.starts_with('-');
        m_stopsOnError |= isShort ? contains(option.text, "e") : option.text == "errexit";
        if (isShort ? contains(option.text, "u") : option.text == "nounset")
            m_variables.guardAll();
    }
    return true;
}

Stream Reader::readCommand(const Words &words, const Stream &input)
{
    const Level level(*this);
    if (words.empty() || level.isTooDeep())
        return {};
    m_context.isOutermost = false;
    m_context.rule = nullptr;
    const shell::Unwrapped unwrapped = shell::unwrap(words, m_allowance);
    m_context.forms = &unwrapped.forms;
    if (m_context.dialect == Dialect::PowerShell) {
        if (std::optional<Stream> output =
                readProgram(Language::PowerShell, lowered(words.front().text), words, input))
            return std::move(*output);
    }
    if (unwrapped.calls.empty())
        return {};
    // An assignment, a wrapper or a path before the program may make it something else.
    if (unwrapped.calls.size() > 1 || shell::programOf(unwrapped.calls.front()) != words.front().text)
        markIncomplete();
    for (auto each = unwrapped.calls.begin(); each != unwrapped.calls.end(); ++each) {
        const std::string_view program = shell::programOf(*each);
        if (program == "find")
            return readFind(*each);
        if (isOneOf(program, {"xargs", "parallel"}) && each + 1 != unwrapped.calls.end())
            return readXargs(*each, each[1], input);
    }

    const Words &call = unwrapped.calls.back();
    const std::string name = plainNameOf(call);
    if (!unwrapped.scripts.empty()) {
        markIncomplete();
        const auto script = std::ranges::find(call, unwrapped.scripts.front(), &Word::text);
        if (call.end() - script > 2) {
            m_variables.assign("1", {script[2]});
            m_variables.assign("@", {script + 2, call.end()});
        }
        Stream output;
        for (const std::string &text : unwrapped.scripts)
            output.append(readScript(text, name == "fish" ? Dialect::Fish : Dialect::Zsh, input));
        return output;
    }
    if (unwrapped.runsItsInput)
        return runCode(input, Flow::Shell);
    if (appliesPatches(name)) {
        addPatchedFiles(filesOfPatch(call.size() > 1 ? call[1].text : input.text.value_or(Word()).text));
        return {};
    }
    if (std::optional<Stream> output = readProgram(Language::Shell, name, call, input))
        return std::move(*output);
    return readUnknownProgram(call, input);
}

Stream Reader::readUnknownProgram(const Words &call, const Stream &input)
{
    markIncomplete();
    const Word &program = call.front();
    if (program.from(program.text.size() - shell::programOf(call).size()).hasExpansion()) {
        if (const Stream code = carriedBy({program}); code.origin)
            add({EffectKind::CodeRemote, {}, *code.origin});
        else if (!code.isSetup)
            addUnknown("its program is known only when it runs");
        return {.isConnected = true};
    }
    if (!m_written.empty() && contains(program.text, "/")) {
        for (const std::string &path : pathsOf(program)) {
            if (const auto written = m_written.find(cleanedPath(path)); written != m_written.end())
                return runCode(Stream(written->second), Flow::Shell, input);
        }
    }
    // Nothing but Toolwarden has any business in its store, so there the worst is assumed.
    for (const std::string &store : m_resolver.foldersOf(Anchor::Store)) {
        const std::string_view name = std::string_view(store).substr(store.rfind('/') + 1);
        const bool runsInside = isWithin(m_context.folders.front(), store);
        for (const Word &word : std::span(call).subspan(1)) {
            if (!runsInside && !contains(word.text, name))
                continue;
            for (FoundEffect &write :
                 fileEffects(EffectKind::FileWrite, word.from(word.text.find('=') + 1))) {
                if (isWithin(write.effect.path, store) || isWithin(write.realPath, m_resolver.realOf(store)))
                    record(std::move(write));
            }
        }
    }
    Stream output = input.filtered();
    output.names.clear();
    if (std::ranges::any_of(
            call, [](const Word &word) { return word.text == "login" || word.text.ends_with("-stdin"); })
        || m_knowledge.find(Language::Shell, plainNameOf(call)))
        output.secrets.clear();
    output.isSetup =
        call.size() > 1 && std::any_of(call.begin() + 1, call.end(), [](const Word &word) {
            return isOneOf(word.text, {"activate", "init", "env", "shellenv", "hook", "completion",
                                       "completions", "shell-hook", "shell.bash", "shell.zsh", "export"});
        });
    return output;
}

Stream Reader::runCode(const Stream &code, Flow language, const Stream &input)
{
    markIncomplete();
    const Level level(*this);
    if (level.isTooDeep())
        return {};
    m_context.isOutermost = false;
    const bool isShell = language == Flow::Shell || language == Flow::PowerShell;
    if (code.origin && language != Flow::Sql) {
        FoundEffect remote = found({EffectKind::CodeRemote, {}, *code.origin});
        remote.advice =
            "save it first, as in `curl -fsSLo install.sh https://example.com/install.sh`, and read it";
        record(std::move(remote));
    } else if (!code.text) {
        if (isShell && code.isConnected && !code.isSetup && code.files.empty())
            addUnknown("a script is piped to a shell");
    } else if (isShell) {
        return readScript(code.text->text, language == Flow::Shell ? Dialect::Zsh : Dialect::PowerShell,
                          input);
    } else if ((m_allowance.bytes -= std::ssize(code.text->text)) < 0) {
        return {};
    } else if (language == Flow::Script) {
        return readInlineScript(code.text->text);
    } else {
        SqlReading sql = readSql(code.text->text);
        for (std::string &loss : sql.losses) {
            FoundEffect destroys = found({EffectKind::DataDestroy});
            destroys.says = std::move(loss);
            record(std::move(destroys));
        }
        for (const std::string &line : sql.shellLines)
            show(readScript(line, Dialect::Zsh, {}));
    }
    return {.isConnected = true};
}

Stream Reader::readInlineScript(std::string_view text)
{
    m_context.dialect = Dialect::Zsh;
    Stream output{.isConnected = true};
    for (const auto &[name, arguments] : callsOfScript(text)) {
        if (m_allowance.isSpent())
            break;
        Words call{Word::literal(name)};
        for (const Word &argument : arguments)
            std::ranges::move(m_variables.expand(argument, false), std::back_inserter(call));
        // What one call has read or fetched is taken to reach those after it.
        const Stream before = output.filtered();
        std::optional<Stream> result = readProgram(Language::Script, name, call, before);
        if (const std::size_t dot = name.find('.'); !result && dot != std::string::npos)
            result = readProgram(Language::Script, name.substr(dot + 1), call, before);
        if (result) {
            result->names.clear();
            output.append(std::move(*result));
        }
    }
    // A script that reads a secret file only to use it gives nothing away.
    if (std::ranges::none_of(std::array{"print", "console.", "stdout", "puts", "echo", "write"},
                             std::bind_front(contains, text)))
        output.secrets.clear();
    output.files.clear();
    return output;
}

} // namespace tw::effects
