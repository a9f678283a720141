#pragma once

#include "core/shell/script.h"

namespace tw::effects {

/// A call in a Python, JavaScript, Ruby or Perl script, in the shape of a command.
struct ScriptCall {
    std::string name; ///< Its last two names, as in `shutil.rmtree`, `all().delete`, or its only one.
    /// An argument that is not made of literals is unknownWord(), and `mode="w"` is `--mode=w`.
    /// The path in `Path("a").unlink()` comes first.
    shell::Words arguments;
};

/// Stands for text that is known only when it runs, but is not taken to be empty.
shell::Word unknownWord();

/// The plain calls, inner ones first. Strings, `+`, `join`, `Path`, the home folder, environment variables
/// and variables that were given such values are followed. Nothing else of the language is understood.
std::vector<ScriptCall> callsOfScript(std::string_view text);

} // namespace tw::effects
