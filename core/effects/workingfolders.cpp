#include "core/effects/workingfolders.h"

#include <climits>

namespace tw {

using shell::Word;

Word withHome(const Word &word, const FileSystem &files)
{
    if (!word.origins.starts_with(word.text.starts_with('~') ? Word::Plain : Word::Expansion))
        return word;
    const std::string first = word.text.substr(0, word.text.find('/'));
    const Word expanded = Word::literal(withHomeExpanded(first, files));
    if (expanded.text == first)
        return word;
    return {expanded.text + word.text.substr(first.size()),
            expanded.origins + word.origins.substr(first.size())};
}

std::string asGlob(const Word &word)
{
    std::string pattern;
    for (std::size_t i = 0; i < word.text.size(); ++i) {
        if (word.origins[i] != Word::Plain && contains("*?[\\", {&word.text[i], 1}))
            pattern += '\\';
        pattern += word.text[i];
    }
    return pattern;
}

bool changesFolder(const shell::Words &call)
{
    return !call.empty() && isOneOf(call.front().text, {"cd", "pushd", "popd"});
}

void WorkingFolders::Scope::advanceTo(std::size_t next)
{
    if (std::exchange(chain, next) != next) {
        for (std::string &folder : std::exchange(ifCdFailed, {}))
            addOnce(present, std::move(folder));
    }
}

WorkingFolders::WorkingFolders(const shell::Script &script, Strings start)
    : m_parents(script.parentScopes)
    , m_scopes(m_parents.size())
    , m_changesInLoop(std::ranges::any_of(script.commands, [](const shell::Command &each) {
        return each.loopScope == each.scope && changesFolder(each.words);
    }))
{
    m_scopes.front() = Scope{std::move(start)};
}

void WorkingFolders::enter(const shell::Command &command)
{
    m_scope = command.scope;
    std::size_t known = m_scope;
    while (!m_scopes[known])
        known = m_parents[known];
    if (known != m_scope) {
        m_scopes[m_scope] = m_scopes[known];
        m_scopes[m_scope]->advanceTo(command.chain);
        m_scopes[m_scope]->ifCdFailed.clear();
    }
    // A later round of a loop starts wherever the one before has ended.
    if (m_changesInLoop && command.loopScope)
        addOnce(m_scopes[m_scope]->present, "");
    m_scopes[m_scope]->advanceTo(command.chain);
}

void WorkingFolders::follow(std::span<const shell::Words> choices, Certainty certainty,
                            PathResolver &resolver)
{
    Scope &where = *m_scopes[m_scope];
    Strings reached;
    bool isCertain = certainty != Certainty::None;
    for (const shell::Words &call : choices) {
        const auto operand = std::find_if(call.begin() + 1, call.end(), [](const Word &word) {
            return word.text == "-" || !word.text.starts_with('-');
        });
        const bool goesHome = operand == call.end() && call.front().text == "cd";
        const Word target = operand != call.end()
                                ? withHome(*operand, resolver.files())
                                : Word::literal(goesHome ? withHomeExpanded("~", resolver.files()) : "-");
        const bool isKnown =
            target.text != "-" && !target.hasExpansion() && target.findPlain("*?[") == std::string::npos;

        isCertain &= isKnown;
        for (const std::string &folder : where.present) {
            const std::string path = pathFrom(folder, target.text);
            isCertain = isCertain && (certainty == Certainty::Always || resolver.files().isFolder(path));
            // cd takes `..` by the text, and later paths start from where that really is.
            addOnce(reached, !isKnown ? folder : path.size() < PATH_MAX ? cleanedPath(path) : "");
            if (isKnown && path.starts_with('/') && std::ranges::count(call, "-P", &Word::text) > 0)
                addOnce(reached, resolver.realOf(path));
        }
        if (!isKnown)
            addOnce(reached, "");
    }
    for (std::string &folder : isCertain ? Strings() : where.present)
        addOnce(where.ifCdFailed, std::move(folder));
    where.present = std::move(reached);
    // The first and the latest are kept, and the rest become one that is not known.
    for (Strings *folders : {&where.present, &where.ifCdFailed}) {
        if (folders->size() > 16) {
            folders->erase(folders->begin() + 4, folders->end() - 4);
            addOnce(*folders, "");
        }
    }
}

} // namespace tw
