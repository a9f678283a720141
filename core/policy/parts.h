#pragma once

#include "core/effects/reading.h"
#include "core/policy/call.h"

#include <memory>

namespace tw {

/// A call is decided once for each of its parts.
struct Part {
    enum class Role {
        Own, ///< Every policy sees it, and it needs an answer.
        Inner, ///< A command or a redirection inside a wrapper's script. Only deny and ask policies see it.
        Operand, ///< A word that may be a path. Only deny and ask policies with a glob on @path see it.
    };

    Role role = Role::Own;
    const char *kind = nullptr; ///< The kind of tool that it counts as, if not the call's.
    /// Its simple command as written, and then the other forms that deny and ask policies see.
    std::shared_ptr<const Strings> commands;
    /// Its file, cleaned and with links followed. One that is relative starts in an unknown folder.
    Strings paths;
    std::string doubt; ///< Why its command or its files cannot be judged.
    bool hidesWords = false; ///< The doubt is about all of its text, paths included.
    std::size_t index = 0; ///< Its place among the parts of its call.
    std::size_t owner = 0; ///< For an inner part, the index of the command around it.

    /// Policies on @effect or @host judge it once for each of these, in its place.
    std::vector<Part> effects;
    bool hasOnlyEffects = false; ///< It does nothing else, so it is not also judged without one.
    // Of one of those:
    std::optional<EffectKind> effect;
    std::string effectName;
    std::string host;
    std::string explanation;
    std::size_t source = 0; ///< The place in the line of the command that has it.

    /// `the command "npm publish"`, or `the path /etc/passwd`; empty for a call that is its only part.
    std::string describe() const;
};

/// What it is worth finding out, given the policies that there are.
struct PartsWanted {
    bool paths = false;
    bool operands = false;
    bool effects = false;
    bool commands = true; ///< Without them, a shell call is one part.

    PartsWanted operator|(PartsWanted other) const
    {
        return {paths || other.paths, operands || other.operands, effects || other.effects,
                commands || other.commands};
    }
    bool operator==(const PartsWanted &) const = default;
};

/// There is at least one, and its role is Own.
std::vector<Part> partsOf(const CallToRead &call, PartsWanted wanted, PathResolver &resolver);

/// Gives each effect to the part that it comes from, and adds a part where there is none.
void attachEffects(std::vector<Part> &parts, Reading reading);

/// The call as one part, for rules that cannot tell its commands apart.
Part wholeWithEffects(Reading reading);

/// What a call's target tags say of its tool.
ToolUse useOf(std::span<const std::string> targetTags);

} // namespace tw
