#include "core/effects/reader.h"
#include "core/effects/secretnames.h"
#include "core/shell/programs.h"

#include <numeric>

namespace tw::effects {
namespace {

using shell::Word;
using shell::Words;

bool takesInput(const Selector &selector)
{
    return std::ranges::count(selector, "input") > 0;
}

/// `host:path` or a URL, as scp, rsync and the clouds' copiers take them.
bool isRemotePlace(const Word &word)
{
    const std::size_t colon = word.text.find(':');
    return colon > 1 && colon < word.text.find_first_of("/\\") && word.origins[colon] != Word::Expansion;
}

Word lastNameOf(const Word &path)
{
    const std::size_t end = path.text.find_last_not_of('/') + 1;
    const std::size_t start = path.text.find_last_of("/:", end - 1) + 1;
    return path.from(std::min(start, end), end - std::min(start, end));
}

Words orCurrentFolder(Words places)
{
    return places.empty() ? Words{Word::literal(".")} : std::move(places);
}

/// The files below the folders that the patterns pick. A pattern with `!` only leaves files out.
Words pickedIn(const Words &folders, const Words &patterns, shell::Allowance &allowance)
{
    Words picked;
    for (const Word &written : patterns) {
        for (const Word &pattern :
             shell::expandBraces({written.text, std::string(written.text.size(), Word::Plain)}, allowance)) {
            for (const Word &folder : folders) {
                if (!pattern.text.starts_with('!') && --allowance.words >= 0)
                    picked.push_back(pathWord(folder, Word::literal(pattern.text.starts_with("**/")
                                                                        ? pattern.text
                                                                        : "**/" + pattern.text)));
            }
        }
    }
    return picked;
}

} // namespace

std::optional<Stream> Reader::readProgram(Language language, const std::string &name, const Words &call,
                                          const Stream &input)
{
    const Program *program = m_knowledge.find(language, name);
    const Level level(*this);
    if (!program || level.isTooDeep())
        return std::nullopt;
    Arguments common(*program, call);
    for (const Word &folder : common.folders()) {
        m_context.folders = pathsOf(folder);
        if (m_context.folders.size() != 1 || !m_context.folders.front().starts_with('/'))
            m_context.folders = {""};
    }
    for (const ProgramRule &rule : program->rules) {
        if (!common.takeCommand(rule))
            continue;
        std::optional<Arguments> own;
        if (!rule.valued.empty() && !own.emplace(*program, call, rule.valued).takeCommand(rule))
            continue;
        const Arguments &arguments = own ? *own : common;
        if (!arguments.fitsOptions(rule, std::bind_front(&Reader::exists, this)))
            continue;
        m_reading.rules.push_back(&rule);
        // An option after the command that it runs is that command's.
        const bool runsCommand = std::ranges::any_of(rule.steps, [](const Step &step) {
            return std::holds_alternative<Flow>(step.verb) && std::get<Flow>(step.verb) >= Flow::Run;
        });
        Invocation use{call, arguments, input};
        if (!runsCommand
            && (arguments.hasAnyOption(program->harmless) || arguments.hasAnyOption({"--help"}))) {
            markIncomplete();
            return Stream{.isConnected = true};
        }
        if (arguments.hasLeadingOptions() || rule.steps.empty())
            markIncomplete();
        m_context.rule = &rule;
        for (const Step &step : rule.steps) {
            if (const EffectKind *kind = std::get_if<EffectKind>(&step.verb))
                addEffect(*kind, step, use);
            else if (const Flow flow = std::get<Flow>(step.verb); flow < Flow::Run)
                followData(flow, step, use);
            else
                followCommand(flow, step, use);
        }
        use.output.isConnected = true;
        return std::move(use.output);
    }
    return std::nullopt;
}

Words Reader::filesOf(const Selector &selector, const Invocation &use) const
{
    Words files = use.arguments.select(selector);
    if (takesInput(selector))
        files.insert(files.end(), use.input.names.begin(), use.input.names.end());
    if (std::ranges::count(selector, "output") > 0)
        files.insert(files.end(), use.output.names.begin(), use.output.names.end());
    return files;
}

Stream Reader::printed(const Words &files, const Stream &input)
{
    Stream output = files.empty() ? input : Stream();
    for (const Word &file : files)
        output.append(isOneOf(file.text, {"-", "/dev/stdin"}) ? input : contentOf(file));
    output.isConnected = true;
    return output;
}

Stream Reader::environment(const Words &names)
{
    Stream output{.isConnected = true, .isEnvironment = names.empty()};
    const auto addSecret = [&](std::string says, const std::string &name) {
        FoundEffect &secret = output.secrets.emplace_back(found({EffectKind::SecretRead}));
        secret.says = std::move(says);
        secret.advice = "`test -n \"$" + name + "\"` tells whether a variable is set";
    };
    if (names.empty())
        addSecret("prints the whole environment, tokens included", "NAME");
    for (const Word &word : names) {
        // PowerShell lists variables as `env:NAME`, where a name may have wildcards.
        const std::string name = word.text.substr(word.text.find_last_of(":/\\") + 1);
        if (name.empty() || name == "*")
            return environment({});
        if (contains(name, "*") ? findsSecretVariable(name) : isSecretVariable(name))
            addSecret("prints the secret in $" + shortened(name, 100), shortened(name, 100));
    }
    return output;
}

void Reader::addEffect(EffectKind kind, const Step &step, Invocation &use)
{
    const Words words = filesOf(step.first, use);
    if (kind == EffectKind::NetSend)
        return send(step, use);
    if (kind == EffectKind::SecretRead)
        return use.output.append({.isConnected = true, .secrets = {found({kind})}});
    if (kind == EffectKind::NetFetch) {
        for (const Word &address : step.first.empty() ? Words{Word()} : words) {
            if (const std::optional<std::string> file = pathOfFileUrl(address.text)) {
                use.output.append(contentOf(Word::literal(*file)));
            } else {
                use.output.append({.isConnected = true});
                use.output.origin = hostOf(address.text);
                add({kind, {}, *use.output.origin});
            }
        }
    } else if (kind <= EffectKind::FileDelete || (kind == EffectKind::GitDiscard && !words.empty())) {
        for (const Word &file : words)
            addFile(kind, file);
    } else {
        add({kind, {}, words.empty() ? "" : hostOf(words.front().text)});
    }
    for (const Word &word :
         kind == EffectKind::PackageInstall ? std::span(use.call) : std::span<const Word>()) {
        if (const std::size_t scheme = word.text.find("://"); scheme != std::string::npos)
            add({EffectKind::NetFetch, {}, hostOf(word.text.substr(scheme))});
    }
}

void Reader::send(const Step &step, Invocation &use)
{
    Stream data = takesInput(step.second) ? use.input : Stream();
    for (const Word &file : use.arguments.select(step.second))
        data.append(printed({file}, use.input));
    // A file also gets into a request's body as `-d "$(cat file)"`. A token from a variable is only used.
    for (const std::string &atom : step.second) {
        for (const Word &body :
             atom.starts_with('@') ? use.arguments.select(Strings{atom.substr(1)}) : Words()) {
            if (Stream carried = carriedBy({body}); !carried.files.empty() || carried.isEnvironment)
                data.append(std::move(carried));
        }
    }
    for (const Word &address : step.first.empty() ? Words{Word()} : use.arguments.select(step.first))
        addSent(data, hostOf(address.text));
}

void Reader::copy(Flow flow, const Step &step, Invocation &use)
{
    const Words sources = filesOf(step.first, use);
    const Words targets = use.arguments.select(step.second);
    const Word target = targets.empty() ? Word() : targets.back();
    const bool isSent = isRemotePlace(target);
    const bool isNamedFolder = std::ranges::count(step.second, "$last") == 0 && step.second != Selector{"$2"}
                               && m_context.dialect != shell::Dialect::PowerShell;
    const bool isIntoFolder = isNamedFolder || sources.size() > 1 || target.text.ends_with('/')
                              || isOneOf(lastNameOf(target).text, {".", "..", "~"})
                              || std::ranges::any_of(pathsOf(target), [&](const std::string &path) {
                                     return !isSent && m_resolver.files().isFolder(path);
                                 });
    for (const Word &source : sources) {
        Stream content{.isConnected = true};
        if (isRemotePlace(source)) {
            content.origin = hostOf(source.text);
            add({EffectKind::NetFetch, {}, *content.origin});
            if (const Word path = source.from(source.text.find(':') + 1);
                isSecretFile(path.text, m_resolver.files()))
                content.secrets.push_back(found({EffectKind::SecretRead, path.text, *content.origin}));
        } else {
            content = printed({source}, use.input);
        }
        // `rsync a/ b` and `cp -r a/. b` put what is in the folder there, and not the folder.
        const bool landsInside = isIntoFolder && !source.text.ends_with('/') && !source.text.ends_with('.');
        const Word name = lastNameOf(source);
        const Word landed = landsInside ? pathWord(target, Word::literal(name.text)) : target;
        if (isSent)
            addSent(content, hostOf(target.text));
        else if (targets.empty())
            use.output.append(content.filtered());
        else
            save(landed, std::move(content));
        if (flow == Flow::Move && !isRemotePlace(source))
            addDelete(source);
        if (flow == Flow::Mirror && isSent)
            add({EffectKind::FileDelete, landed.text.substr(landed.text.find(':') + 1), hostOf(target.text)});
        else if (flow == Flow::Mirror)
            addDelete(landed);
    }
}

void Reader::addMounts(const Words &volumes)
{
    for (const Word &volume : volumes) {
        const Strings sides = splitAt(volume.text, ":");
        // A volume with a plain name is no folder here.
        if (sides.size() < 2 || sides[0].find_first_of("/.~") != 0 || !sides[1].starts_with('/')
            || sides.back() == "ro")
            continue;
        for (const std::string &folder : pathsOf(volume.from(0, sides[0].size())))
            m_context.mounts.emplace_back(cleanedPath(sides[1]), folder);
    }
}

/// A search of hidden files too, for the name of a secret, shows that line of the `.env` beside them.
void Reader::addFoundByRecursion(const Step &step, Invocation &use)
{
    const auto namesSecret = [](const Word &pattern) {
        return std::ranges::any_of(splitAt(pattern.text, "|\\^()=.*+? "), isSecretVariable);
    };
    if (std::ranges::none_of(use.arguments.select(step.second), namesSecret))
        return;
    for (const Word &folder : orCurrentFolder(use.arguments.select(step.first))) {
        const Word file = pathWord(folder, Word::literal(".env"));
        if (exists(file))
            use.output.append(contentOf(file));
    }
}

void Reader::followData(Flow flow, const Step &step, Invocation &use)
{
    if (flow >= Flow::Copy)
        return copy(flow, step, use);
    const Words words = filesOf(step.first, use);
    Stream &output = use.output;
    // An option of a program that reads may name one more file, or a program to run.
    if (flow <= Flow::List && use.arguments.hasPathInOption())
        markIncomplete();
    switch (flow) {
    case Flow::Pass:
        output = printed(words, use.input);
        break;
    case Flow::Print:
        output.append(printed(words, use.input).filtered());
        break;
    case Flow::Keys:
        output = printed(words, use.input).filtered();
        std::erase_if(output.secrets, [](const FoundEffect &secret) {
            return secret.effect.path.empty() || holdsVariables(secret.effect.path);
        });
        break;
    case Flow::Search: {
        const Words picked = pickedIn(orCurrentFolder(words), use.arguments.select(step.second), m_allowance);
        const bool readsInput = words.empty() && picked.empty() && use.input.isConnected;
        output = printed(readsInput       ? words
                         : picked.empty() ? orCurrentFolder(words)
                                          : picked,
                         use.input)
                     .filtered();
        break;
    }
    case Flow::Recurse:
        addFoundByRecursion(step, use);
        break;
    case Flow::Match:
        if (output.isEnvironment && std::ranges::none_of(words, findsSecretVariable, &Word::text))
            output.secrets.clear();
        for (Word &name : output.names)
            name = name.text.ends_with("/*")
                       ? pathWord(name.from(0, name.text.size() - 2), Word::literal("**"))
                       : name;
        break;
    case Flow::List:
        output.names = pickedIn(orCurrentFolder(words), use.arguments.select(step.second), m_allowance);
        for (const bool isPicked = !output.names.empty(); const Word &place : orCurrentFolder(words)) {
            const bool isNoFolder =
                place.text.find_first_of("*?") != std::string::npos
                || isSecretFile(withHome(place, m_resolver.files()).text, m_resolver.files());
            addFile(EffectKind::FileRead, place);
            if (!isPicked)
                output.names.push_back(isNoFolder ? place : pathWord(place, {"*", "p"}));
        }
        break;
    case Flow::Echo:
        output.append(carriedBy(words).filtered());
        output.names = words;
        if (words.size() == 1 || m_context.dialect != shell::Dialect::PowerShell) {
            output.text.emplace();
            for (const Word &word : words) {
                output.text->append(&word == words.data() ? "" : " ", Word::Quoted);
                output.text->text += word.text;
                output.text->origins += word.origins;
            }
            // As printf and `echo -e` do. Two characters stand for two, so that the origins still fit.
            for (std::size_t at = 0; (at = output.text->text.find("\\n", at)) != std::string::npos;)
                output.text->text.replace(at, 2, " \n");
        }
        break;
    case Flow::Say: {
        const std::string &text = step.first.empty() ? "" : step.first.front();
        const std::size_t slash = std::min(text.find('/'), text.size());
        const std::optional<Anchor> anchor = storedEnum<Anchor>(text.substr(0, slash));
        const std::span<const std::string> starts =
            anchor ? m_resolver.foldersOf(*anchor) : m_context.folders;
        if (!starts.empty() && !starts.front().empty())
            output.text = Word::literal(starts.front() + text.substr(slash));
        if (const Words pieces = use.arguments.select(step.second); !pieces.empty()) {
            output.text = std::accumulate(pieces.begin() + 1, pieces.end(), pieces.front(), pathWord);
            output.text = text == "." ? output.text : pathWord(*output.text, Word::literal(text));
        }
        break;
    }
    case Flow::Environment:
        output = environment(words);
        break;
    case Flow::Setup:
        output.isSetup = true;
        break;
    default:
        for (const Word &file : words)
            save(file, output, flow == Flow::Save);
        // With `save FILES keep` the output goes on too, as with tee.
        if (!words.empty() && words.front().text != "-" && step.second.empty())
            output = {.isConnected = true};
    }
}

Stream Reader::codeOf(const Selector &selector, const Invocation &use)
{
    Stream code;
    for (const std::string &atom : selector) {
        const bool isFile = atom.starts_with('<');
        for (const Word &word : use.arguments.select(Strings{atom.substr(isFile ? 1 : 0)})) {
            Stream given = isFile ? printed({word}, use.input) : carriedBy({word});
            if (!isFile)
                given = {true, word, {}, {}, {}, given.origin};
            // Each value of an option such as psql's -c is a statement of its own.
            if (code.text && atom.starts_with('-'))
                code.text->append(";", Word::Quoted);
            code.append(std::move(given));
        }
    }
    return code.isConnected || !takesInput(selector) ? code : use.input;
}

void Reader::followCommand(Flow flow, const Step &step, Invocation &use)
{
    markIncomplete();
    if (flow == Flow::More)
        return;
    if (flow >= Flow::Shell) {
        Stream code = codeOf(step.first, use);
        // The words of `pwsh -Command a b` make one line.
        if (step.first == Selector{"$0"})
            code = {true, Word::literal(shell::joinedWords(use.arguments.wordsFrom(step.first)))};
        // With `script CODE print`, the script's value is printed, as by `node -p`.
        if (code.text && step.second == Selector{"print"})
            code.text->append("\nprint", Word::Quoted);
        return use.output.append(runCode(code, flow, takesInput(step.first) ? Stream() : use.input));
    }
    const Level level(*this);
    const bool namesFirst = flow == Flow::As || flow == Flow::Remote;
    Words command = use.arguments.wordsFrom(namesFirst ? step.second : step.first);
    const Words named = namesFirst ? use.arguments.select(step.first) : Words();
    if (!command.empty() && command.front().text == "--" && flow != Flow::As)
        command.erase(command.begin());
    if (flow == Flow::Isolated)
        addMounts(use.arguments.select(step.second));
    m_context.isElsewhere |= flow >= Flow::Remote;
    m_context.isDisposable |= flow == Flow::Isolated;
    if (flow == Flow::As)
        command.insert(command.begin(), named.begin(), named.end());
    if (flow != Flow::Remote)
        return use.output.append(readCommand(command, use.input));

    const std::string host = named.empty() ? "" : hostOf(named.front().text);
    if (!use.input.files.empty() || !use.input.secrets.empty())
        addSent(use.input, host);
    else
        add({EffectKind::NetFetch, {}, host});
    m_context.host = host;
    m_context.folders = {""};
    const Stream line{true, Word::literal(shell::joinedWords(command))};
    use.output.append(
        runCode(command.empty() ? use.input : line, Flow::Shell, command.empty() ? Stream() : use.input));
}

} // namespace tw::effects
