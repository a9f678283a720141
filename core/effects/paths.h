#pragma once

#include "core/base/enumnames.h"
#include "core/base/filesystem.h"

#include <array>
#include <span>
#include <unordered_map>

namespace tw {

/// Without `.`, `..` and doubled slashes, going by the text alone.
std::string cleanedPath(std::string_view path);

/// With the home folder for a leading `~`, `~user`, `$HOME` or `${HOME}`.
std::string withHomeExpanded(std::string_view path, const FileSystem &files);

/// From a folder, or as it is if the folder is not known, which empty text stands for.
std::string pathFrom(const std::string &folder, const std::string &path);

/// Whether the path is that folder or lies below it, going by the text alone.
bool isWithin(std::string_view path, std::string_view folder);

/// The folders that a path pattern can start from by name.
enum class Anchor { Project, Temp, Store };

template<>
struct EnumNames<Anchor> {
    static constexpr std::array<std::string_view, 3> names{"$PROJECT", "$TEMP", "$STORE"};
};

/// Follows paths for one call, and remembers what it saw.
class PathResolver {
public:
    /// `cwd` is the call's, and `store` the store's folder.
    explicit PathResolver(const FileSystem &files, std::string_view cwd = {}, std::string store = {});

    const FileSystem &files() const { return *m_files; }
    const std::string &cwd() const { return m_cwd; }

    /// None for a project if the call has no folder, or runs in the home folder or above it.
    std::span<const std::string> foldersOf(Anchor anchor);
    /// Of an absolute path.
    bool exists(const std::string &path);

    /// Of an absolute path. Links are followed before `..`, also where the file is not there yet.
    const std::string &realOf(const std::string &path);

    /// The files that a shell's pattern matches. A backslash makes the next character plain.
    Strings expand(const std::string &pattern);
    /// Whether expand() has had to leave entries unread.
    bool isSpent() const { return m_entriesLeft <= 0; }

private:
    std::string follow(std::string reached, std::string_view rest, int &hops);

    const std::optional<std::string> &linkTargetOf(const std::string &path);
    std::string findProject();

    const FileSystem *m_files;
    std::string m_cwd;
    std::string m_store;
    std::optional<std::string> m_project;
    std::unordered_map<std::string, std::string> m_real;
    std::unordered_map<std::string, std::optional<std::string>> m_links; ///< Empty text where no file is.
    std::int64_t m_entriesLeft = 20'000;
};

/// `*` stays within one folder, and `**` stands for any number of them, or none.
class PathPattern {
public:
    static Result<> check(std::string_view text);
    /// The text must pass check().
    PathPattern(std::string_view text, const std::string &home);

    /// A relative path is one whose folder is not known. It `mayMatch` if it could, but never `matches`
    /// a pattern that starts at a certain place.
    bool matches(std::string_view path, PathResolver &resolver) const;
    bool mayMatch(std::string_view path, PathResolver &resolver) const;

private:
    bool matchesBelow(std::string_view root, std::string_view path) const;

    std::optional<Anchor> m_anchor; ///< The rest is then below that folder.
    std::string m_whole; ///< Only if it has no wildcard.
    std::string m_root; ///< The folders before its first wildcard, or before its last name.
    Strings m_rest;
};

} // namespace tw
