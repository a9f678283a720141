#pragma once

#include "core/effects/reading.h"
#include "core/shell/script.h"

namespace tw::effects {

/// What is known of the data that passes through a pipe, a substitution or a file.
struct Stream {
    bool isConnected = false; ///< Something writes to it, however little is known of that.
    std::optional<shell::Word> text; ///< All of it.
    shell::Words names; ///< The files that it lists. `folder/*` is all that is in a folder.
    Strings files; ///< Those whose content it carries.
    std::vector<FoundEffect> secrets; ///< They count once it is shown, saved or sent.
    std::optional<std::string> origin; ///< It was downloaded, from this host if that is known.
    bool isSetup = false; ///< A tool wrote it to set the shell up, as `direnv hook` does.
    bool isEnvironment = false;

    void append(Stream more);
    /// After a filter that may have changed its text.
    Stream filtered() const;
};

} // namespace tw::effects
