#pragma once

#include "core/effects/paths.h"
#include "core/shell/script.h"

namespace tw {

/// The word with its home folder filled in. Other variables stay.
shell::Word withHome(const shell::Word &word, const FileSystem &files);
/// For PathResolver::expand: only what stood outside quotes is a wildcard.
std::string asGlob(const shell::Word &word);

bool changesFolder(const shell::Words &call);

/// Whether the commands after a `cd` run only in its folder.
enum class Certainty { None, IfThere, Always };

/// Follows `cd` through the commands of one script.
class WorkingFolders {
public:
    WorkingFolders(const shell::Script &script, Strings start);

    /// Call it for each of the script's commands, in order.
    void enter(const shell::Command &command);
    /// Those in which that command may be running. An empty one stands for any that is not known.
    const Strings &present() const { return m_scopes[m_scope]->present; }
    /// For a call that changesFolder(), or for several of which one runs.
    void follow(std::span<const shell::Words> choices, Certainty certainty, PathResolver &resolver);

private:
    struct Scope {
        Strings present;
        Strings ifCdFailed; ///< These count again once the chain of && has ended.
        std::size_t chain = 0;

        void advanceTo(std::size_t next);
    };

    std::vector<std::size_t> m_parents;
    std::vector<std::optional<Scope>> m_scopes;
    std::size_t m_scope = 0;
    bool m_changesInLoop = false;
};

} // namespace tw
