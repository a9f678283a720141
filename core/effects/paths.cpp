#include "core/effects/paths.h"

#include <QVarLengthArray>

#include <climits>

namespace tw {
namespace {

using Segments = QVarLengthArray<std::string_view, 16>;

Segments segmentsOf(std::string_view path)
{
    Segments segments;
    for (std::size_t at = 0; at < path.size();) {
        const std::size_t end = std::min(path.find('/', at), path.size());
        if (const std::string_view segment = path.substr(at, end - at); !segment.empty() && segment != ".")
            segments.append(segment);
        at = end + 1;
    }
    return segments;
}

bool matchesSegments(const Strings &patterns, const Segments &names)
{
    std::size_t pattern = 0;
    qsizetype name = 0;
    std::optional<std::pair<std::size_t, qsizetype>> retry;
    while (name < names.size()) {
        if (pattern < patterns.size() && patterns[pattern] == "**") {
            retry = {++pattern, name};
        } else if (pattern < patterns.size() && matchesWildcard(patterns[pattern], names[name])) {
            ++pattern;
            ++name;
        } else if (retry) {
            pattern = retry->first;
            name = ++retry->second;
        } else {
            return false;
        }
    }
    return std::all_of(patterns.begin() + std::ptrdiff_t(pattern), patterns.end(),
                       [](const std::string &each) { return each == "**"; });
}

std::optional<Anchor> anchorOf(std::string_view pattern)
{
    const std::size_t slash = pattern.find('/');
    return slash == std::string_view::npos ? std::nullopt : storedEnum<Anchor>(pattern.substr(0, slash));
}

} // namespace

std::string cleanedPath(std::string_view path)
{
    std::string cleaned;
    for (const std::string_view segment : segmentsOf(path)) {
        if (segment == "..")
            cleaned.erase(std::min(cleaned.rfind('/'), cleaned.size()));
        else
            cleaned.append("/").append(segment);
    }
    return !path.starts_with('/') ? cleaned.erase(0, 1) : cleaned.empty() ? "/" : cleaned;
}

std::string withHomeExpanded(std::string_view path, const FileSystem &files)
{
    const std::string_view first = path.substr(0, path.find('/'));
    const auto home = isOneOf(first, {"~", "$HOME", "${HOME}"}) ? files.homeOf({})
                      : first.starts_with('~')                  ? files.homeOf(std::string(first.substr(1)))
                                                                : std::nullopt;
    return home ? *home + std::string(path.substr(first.size())) : std::string(path);
}

std::string pathFrom(const std::string &folder, const std::string &path)
{
    return path.starts_with('/') || folder.empty() ? path : folder + '/' + path;
}

bool isWithin(std::string_view path, std::string_view folder)
{
    folder = folder == "/" ? "" : folder;
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

PathResolver::PathResolver(const FileSystem &files, std::string_view cwd, std::string store)
    : m_files(&files)
    , m_cwd(cwd)
    , m_store(std::move(store))
{
}

std::string PathResolver::findProject()
{
    std::string cwd = cleanedPath(withHomeExpanded(m_cwd, *m_files));
    const std::string home = cleanedPath(withHomeExpanded("~", *m_files));
    const auto isTooWide = [&](const std::string &folder) {
        return folder.empty() || isWithin(home, folder) || isWithin(realOf(home), realOf(folder));
    };
    if (!cwd.starts_with('/') || cwd.size() >= PATH_MAX || isTooWide(cwd))
        return {};
    for (std::string folder = cwd; !isTooWide(folder); folder.erase(folder.rfind('/'))) {
        if (exists(folder + "/.git"))
            return folder;
    }
    return cwd;
}

std::span<const std::string> PathResolver::foldersOf(Anchor anchor)
{
    if (anchor == Anchor::Temp)
        return m_files->tempFolders();
    if (anchor == Anchor::Project && !m_project)
        m_project = m_files->projectOf(m_cwd, [this] { return findProject(); });
    const std::string &folder = anchor == Anchor::Project ? *m_project : m_store;
    return {&folder, folder.empty() ? 0U : 1U};
}

const std::optional<std::string> &PathResolver::linkTargetOf(const std::string &path)
{
    const auto [link, isNew] = m_links.try_emplace(path);
    if (isNew)
        link->second = m_files->linkTargetOf(path);
    return link->second;
}

bool PathResolver::exists(const std::string &path)
{
    return linkTargetOf(path) != "";
}

const std::string &PathResolver::realOf(const std::string &path)
{
    const auto [known, isNew] = m_real.try_emplace(path);
    if (int hops = 0; isNew)
        known->second = cleanedPath('/' + follow({}, path, hops));
    return known->second;
}

std::string PathResolver::follow(std::string reached, std::string_view rest, int &hops)
{
    std::size_t missing = PATH_MAX - 1; // No link lies below a path of this length.
    for (const std::string_view segment : segmentsOf(rest)) {
        if (segment == "..") {
            reached.erase(std::min(reached.rfind('/'), reached.size()));
            missing = reached.size() < missing ? PATH_MAX - 1 : missing;
            continue;
        }
        const std::size_t parent = reached.size();
        if (reached.append("/").append(segment).size() > missing)
            continue;
        constexpr int kernelsMaxHops = 40;
        if (const std::optional<std::string> &target = linkTargetOf(reached); target && target->empty())
            missing = reached.size();
        else if (target && ++hops <= kernelsMaxHops)
            reached = follow(target->starts_with('/') ? "" : reached.substr(0, parent), *target, hops);
    }
    return reached;
}

Strings PathResolver::expand(const std::string &pattern)
{
    Strings reached{""};
    for (const std::string_view segment : segmentsOf(pattern)) {
        const std::string names(segment);
        Strings next;
        for (const std::string &folder : reached) {
            if (names.find_first_of("*?[\\") == std::string::npos)
                next.push_back(std::string(folder).append("/").append(names));
            else
                std::ranges::move(m_files->glob(folder, names, m_entriesLeft), std::back_inserter(next));
        }
        reached = std::move(next);
    }
    return reached;
}

Result<> PathPattern::check(std::string_view text)
{
    if (!text.starts_with('/') && !text.starts_with("~/") && !text.starts_with("**/") && !anchorOf(text))
        return invalid("the path pattern " + quote(text)
                       + " must start with /, ~/, **/, $PROJECT/, $TEMP/ or $STORE/");
    return {};
}

PathPattern::PathPattern(std::string_view text, const std::string &home)
    : m_anchor(anchorOf(text))
{
    if (m_anchor) {
        const std::string below = cleanedPath(text.substr(text.find('/')));
        for (const std::string_view segment : segmentsOf(below))
            m_rest.emplace_back(segment);
        return;
    }
    const std::string whole =
        cleanedPath(text.starts_with('~') ? home + std::string(text.substr(1)) : '/' + std::string(text));
    const std::size_t star = whole.find('*');
    m_whole = star == std::string::npos ? whole : "";
    m_root = whole.substr(0, whole.rfind('/', star));
    for (const std::string_view segment : segmentsOf(std::string_view(whole).substr(m_root.size())))
        m_rest.emplace_back(segment);
}

bool PathPattern::matchesBelow(std::string_view root, std::string_view path) const
{
    return isWithin(path, root) && matchesSegments(m_rest, segmentsOf(path.substr(root.size())));
}

bool PathPattern::matches(std::string_view path, PathResolver &resolver) const
{
    if (m_anchor)
        return std::ranges::any_of(resolver.foldersOf(*m_anchor), [&](const std::string &folder) {
            return matchesBelow(folder, path) || matchesBelow(resolver.realOf(folder), path);
        });
    if (!path.starts_with('/'))
        return m_root.empty() && !m_rest.empty() && m_rest.front() == "**"
               && matchesSegments(m_rest, segmentsOf(path));
    return matchesBelow(m_root, path) || (!m_root.empty() && matchesBelow(resolver.realOf(m_root), path));
}

bool PathPattern::mayMatch(std::string_view path, PathResolver &resolver) const
{
    // A file that is itself a link, as dotfiles often are, is also meant where it leads.
    if (matches(path, resolver) || (!m_whole.empty() && path == resolver.realOf(m_whole)))
        return true;
    if (path.empty() || path.starts_with('/'))
        return false;
    // ".ssh/config" may be under ~/.ssh, since it takes up the pattern's own names. "config" alone does not.
    const std::string &named = m_whole.empty() ? m_root : m_whole;
    for (std::size_t at = named.find('/'); at != std::string::npos; at = named.find('/', at + 1)) {
        if (matchesBelow(m_root, named.substr(0, at + 1).append(path)))
            return true;
    }
    return false;
}

} // namespace tw
