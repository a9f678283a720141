#pragma once

#include "core/effects/effect.h"
#include "core/effects/knowledge.h"
#include "core/effects/paths.h"

namespace tw {

/// An effect with what policies and reasons need to know of it.
struct FoundEffect {
    Effect effect;
    std::string realPath; ///< With links followed, where that differs.
    std::size_t source = 0;
    /// Its source as written, and then the forms of the command in it that has the effect.
    std::shared_ptr<const Strings> commands;
    std::string says; ///< More exact words than Effect::describe() has.
    std::string advice; ///< The safe way, if there is one.

    /// "discards uncommitted changes in /app/a.py; `git stash` keeps them"
    std::string explain() const;
};

/// An outermost command of a line, one of its redirections, or a tool that is no shell.
struct EffectSource {
    std::string command; ///< As written. Only a command has one.
    bool isRedirection = false;
    /// Its effects are all that it does. A script or an unknown program may do more.
    bool isComplete = true;
};

struct Reading {
    /// Past this many effects, further reads and writes are left out, and past twice as many all others.
    static constexpr std::size_t limit = 20'000;

    /// The first stands for what comes before any command, such as the expansions in a here-document.
    std::vector<EffectSource> sources{EffectSource()};
    std::vector<FoundEffect> found;
    /// It met a limit. Its last effect is then the `unknown` that stands for the rest.
    bool isCutShort = false;
    std::vector<const effects::ProgramRule *> rules; ///< Those that its commands met.

    /// Each once, in the order found.
    Effects effects() const;
};

/// What a tool's kind says of the files that its arguments name.
enum class ToolUse { Other, Shell, Reads, Writes, Fetches };

struct CallToRead {
    std::string_view function;
    const json::Value &input;
    std::string_view cwd;
    ToolUse use = ToolUse::Other;
};

/// Nothing is run, and the disk is seen only through the resolver.
Reading readCall(const CallToRead &call, const effects::Knowledge &knowledge, PathResolver &resolver);

/// The folder in which a shell tool runs its command: its own argument for that, or else the call's.
std::string workingFolderOf(const CallToRead &call, const FileSystem &files);

} // namespace tw
