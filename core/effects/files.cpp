#include "core/effects/inlinescript.h"
#include "core/effects/reader.h"
#include "core/effects/secretnames.h"

#include <climits>

namespace tw::effects {
namespace {

bool isNoFile(std::string_view path)
{
    return path.empty() || path == "-"
           || (path.starts_with("/dev/")
               && (path.starts_with("/dev/fd/") || path.starts_with("/dev/std")
                   || isOneOf(path, {"/dev/null", "/dev/tty", "/dev/zero", "/dev/random", "/dev/urandom"})));
}

} // namespace

shell::Word pathWord(const shell::Word &folder, const shell::Word &name)
{
    return {folder.text + '/' + name.text, folder.origins + char(shell::Word::Plain) + name.origins};
}

void Reader::startSource(EffectSource source)
{
    if (m_context.isOutermost)
        m_reading.sources.push_back(std::move(source));
}

FoundEffect Reader::found(Effect effect) const
{
    FoundEffect result{std::move(effect), {}, m_reading.sources.size() - 1};
    if (result.effect.host.empty())
        result.effect.host = m_context.host;
    if (const std::string &written = m_reading.sources.back().command; !written.empty()) {
        // A long command with many effects would otherwise be copied for each.
        const bool isAsBefore = !m_reading.found.empty() && m_reading.found.back().source == result.source
                                && m_context.forms && !m_context.forms->empty()
                                && m_reading.found.back().commands->back() == m_context.forms->back();
        if (isAsBefore) {
            result.commands = m_reading.found.back().commands;
        } else {
            Strings forms{written};
            for (const std::string &form :
                 m_context.forms ? std::span(*m_context.forms) : std::span<const std::string>())
                addOnce(forms, form);
            result.commands = std::make_shared<const Strings>(std::move(forms));
        }
    }
    // A rule's words are about what it is there for, and not about the files that it reads on the way.
    if (m_context.rule && result.effect.kind != EffectKind::FileRead) {
        result.says = m_context.rule->says;
        result.advice = m_context.rule->advice;
    }
    return result;
}

void Reader::record(FoundEffect effect)
{
    const EffectKind kind = effect.effect.kind;
    std::string &path = effect.effect.path;
    const auto mount =
        std::ranges::find_if(m_context.mounts, [&](const auto &each) { return isWithin(path, each.first); });
    if (mount != m_context.mounts.end())
        path = cleanedPath(mount->second + path.substr(mount->first.size()));
    else if (m_context.isDisposable && (kind <= EffectKind::FileDelete || kind == EffectKind::SystemChange))
        return;
    if (kind == EffectKind::FileWrite)
        m_created.insert(path);
    m_allowance.bytes -=
        effect.commands && effect.commands.use_count() == 1 ? std::ssize(effect.commands->front()) / 4 : 0;
    if (m_reading.found.size() >= Reading::limit * (kind <= EffectKind::FileWrite ? 1 : 2))
        m_hasLeftOut = true;
    else
        m_reading.found.push_back(std::move(effect));
}

void Reader::addUnknown(std::string cause)
{
    FoundEffect effect = found({EffectKind::Unknown});
    effect.says = "cannot be read, since " + std::move(cause);
    effect.advice.clear();
    m_reading.found.push_back(std::move(effect));
}

/// A path that is not known at all is empty.
Strings Reader::pathsOf(const Word &written)
{
    Word word = written;
    if (m_context.dialect == shell::Dialect::PowerShell) {
        std::ranges::replace(word.text, '\\', '/');
        // There, quotes stop neither wildcards nor `~`, and a drive is a folder at the top.
        std::ranges::replace(word.origins, char(Word::Quoted), char(Word::Plain));
        if (word.text.size() > 1 && word.text[1] == ':')
            word = pathWord({}, word);
    }
    word = withHome(word, m_resolver.files());
    if (isNoFile(word.text) || word.text.size() >= PATH_MAX)
        return {};
    if (word.origins.front() == Word::Expansion)
        return {word.text == unknownWord().text ? "" : word.text};
    const bool isPattern =
        !m_context.isElsewhere && !word.hasExpansion() && word.findPlain("*?[") != std::string::npos;
    Strings paths;
    for (const std::string &folder : m_context.folders) {
        const std::string whole = pathFrom(folder, word.text);
        Strings matches = isPattern && whole.starts_with('/')
                              ? m_resolver.expand(pathFrom(asGlob(Word::literal(folder)), asGlob(word)))
                              : Strings();
        if (matches.empty())
            addOnce(paths, whole);
        std::ranges::move(matches, std::back_inserter(paths));
    }
    return paths;
}

bool Reader::exists(const Word &file)
{
    // What a listing has picked is there.
    return file.text.ends_with("/**")
           || (!m_context.isElsewhere && std::ranges::any_of(pathsOf(file), [&](const std::string &path) {
                  return path.starts_with('/') && m_resolver.exists(path);
              }));
}

std::vector<FoundEffect> Reader::fileEffects(EffectKind kind, const Word &file)
{
    std::vector<FoundEffect> effects;
    for (const std::string &path : pathsOf(file)) {
        std::string cleaned = path.starts_with('/') ? cleanedPath(path) : path;
        FoundEffect &effect = effects.emplace_back(found({kind, std::move(cleaned)}));
        if (m_context.isElsewhere || !path.starts_with('/'))
            continue;
        // Deleting a link leaves what it leads to.
        const std::size_t name = kind == EffectKind::FileDelete ? path.rfind('/') : path.size();
        std::string real = m_resolver.realOf(path.substr(0, name));
        if (name < path.size())
            real = cleanedPath(real.append(path, name));
        if (real != effect.effect.path)
            effect.realPath = std::move(real);
    }
    return effects;
}

void Reader::addFile(EffectKind kind, const Word &file)
{
    if (kind == EffectKind::FileDelete)
        return addDelete(file);
    for (FoundEffect &effect : fileEffects(kind, file))
        record(std::move(effect));
}

void Reader::addDelete(const Word &written)
{
    Word word = withHome(written, m_resolver.files());
    std::string emptyVariable;
    const std::vector<Expansion> unknown = m_variables.expansionsIn(word);
    if (!unknown.empty() && unknown.front().start == 0 && !m_variables.mayBeEmpty(unknown.front())) {
        add({EffectKind::FileDelete});
        return addUnknown("what it deletes is known only when it runs");
    }
    if (!unknown.empty() && m_variables.mayBeEmpty(unknown.front())) {
        const Expansion &first = unknown.front();
        const bool startsName = first.start == 0 || word.text[first.start - 1] == '/';
        const bool endsName = first.end == word.text.size() ? first.start > 0 : word.text[first.end] == '/';
        if (first.start == 0 || (startsName && endsName && !first.name.empty()))
            emptyVariable = word.text.substr(first.start, first.end - first.start);
        if (!emptyVariable.empty() && endsName)
            word = {word.text.substr(0, first.start) + word.text.substr(first.end),
                    word.origins.substr(0, first.start) + word.origins.substr(first.end)};
    }
    // All that is in a folder is as good as the folder.
    if (word.text.ends_with("**/*") && word.origins.ends_with("pppp"))
        word = word.from(0, word.text.size() - 2);
    if (word.text.starts_with("!(") && word.text.ends_with(')'))
        word = {"*", "p"};
    const std::size_t name = word.text.find_last_of("/\\", word.text.size() - 2) + 1;
    const bool isWildcard =
        word.findPlain("*", name) != std::string::npos || m_context.dialect == shell::Dialect::PowerShell;
    if (isWildcard && isOneOf(word.text.substr(name), {"*", "*/", ".*", "*.*", "**"}))
        word = name == 0 ? Word::literal(".") : word.from(0, name);
    for (FoundEffect &effect : fileEffects(EffectKind::FileDelete, word)) {
        if (std::string &path = effect.effect.path;
            emptyVariable.empty() && !path.starts_with('/') && !m_context.isElsewhere) {
            path = cleanedPath(path).empty() ? "$PWD" : path;
            effect.says = effect.effect.describe()
                          + " in a folder that is known only when it runs, which may be anywhere";
            effect.advice = "write the path out";
        } else if (!emptyVariable.empty()) {
            effect.says =
                effect.effect.path.starts_with('/')
                    ? effect.effect.describe() + " if " + shortened(emptyVariable, 100) + " is empty"
                    : "deletes whatever " + shortened(emptyVariable, 100) + " names";
            effect.advice = "write the path out, or guard the variable as in `rm -r \"${DIR:?}/build\"`";
        }
        record(std::move(effect));
    }
}

Stream Reader::contentOf(const Word &file)
{
    if (file.origins.starts_with(Word::Expansion) && file.text.find_first_of("<=(") == 0)
        return carriedBy({file});
    Stream content;
    for (FoundEffect &read : fileEffects(EffectKind::FileRead, file)) {
        if (const auto written = m_written.find(read.effect.path); written != m_written.end()) {
            m_allowance.bytes -= written->second.text ? std::ssize(written->second.text->text) : 0;
            content.append(written->second);
        } else {
            Stream stored{.isConnected = true, .files = {read.effect.path}};
            if (isSecretFile(read.effect.path, m_resolver.files())
                || (!read.realPath.empty() && isSecretFile(read.realPath, m_resolver.files()))) {
                FoundEffect &secret = stored.secrets.emplace_back(read);
                secret.effect.kind = EffectKind::SecretRead;
                secret.advice =
                    std::string("programs may use the file without showing it")
                    + (holdsVariables(secret.effect.path) ? ", and `cut -d= -f1 .env` lists only names" : "");
            }
            content.append(std::move(stored));
        }
        record(std::move(read));
    }
    return content;
}

void Reader::save(const Word &file, Stream content, bool replaces)
{
    if (file.text.starts_with("/dev/tcp/") || file.text.starts_with("/dev/udp/"))
        return addSent(content,
                       hostOf(std::string_view(file.text).substr(std::string_view("/dev/tcp/").size())));
    if (isNoFile(file.text) && file.text != "/dev/null")
        return show(content);
    for (FoundEffect &write : fileEffects(EffectKind::FileWrite, file)) {
        // Putting a token where credentials are kept is using it.
        for (const FoundEffect &secret : content.secrets) {
            if (!secret.effect.path.empty() || !isSecretFile(write.effect.path, m_resolver.files()))
                record(secret);
        }
        // No repository has a copy of a file with secrets, so to replace one is to lose it.
        if (const std::string &path = write.effect.path;
            replaces && !m_tested.contains(path) && !m_context.isElsewhere
            && isSecretFile(path, m_resolver.files()) && path.starts_with('/') && m_resolver.exists(path)
            && !m_resolver.files().isFolder(path)) {
            FoundEffect loss = write;
            loss.effect.kind = EffectKind::FileDelete;
            loss.says = "replaces " + path + ", and loses the secrets in it";
            loss.advice = "`cp -n .env.example .env` and `echo NAME=1 >> .env` keep what is there";
            record(std::move(loss));
        }
        if (content.text || content.origin) {
            m_allowance.bytes -= content.text ? std::ssize(content.text->text) : 0;
            m_written[write.effect.path] = {true, content.text, {}, {write.effect.path}, {}, content.origin};
        } else {
            m_written.erase(write.effect.path);
        }
        record(std::move(write));
    }
}

void Reader::show(const Stream &stream)
{
    for (const FoundEffect &secret : stream.secrets)
        record(secret);
}

void Reader::addSent(const Stream &stream, const std::string &host)
{
    show(stream);
    if ((m_allowance.words -= std::ssize(stream.files)) < 0)
        return;
    for (const std::string &path : stream.files.empty() ? Strings{""} : stream.files)
        add({EffectKind::NetSend, path, host});
}

Stream Reader::carriedBy(const Words &words)
{
    Stream carried;
    for (const Word &word : words) {
        for (const Expansion &each : m_variables.expansionsIn(word)) {
            // A few letters of a token, as in ${TOKEN:0:4}, give nothing away.
            const bool isWhole =
                each.modifier.size() < 2 || !contains("0123456789: ", each.modifier.substr(1, 1));
            if (each.output)
                carried.append(*each.output);
            else if (each.name == "*" && word.text == "${*}")
                carried.append(environment({}));
            else if (isWhole && isSecretVariable(each.name))
                carried.append(environment({Word::literal(each.name)}));
        }
    }
    return carried;
}

} // namespace tw::effects
