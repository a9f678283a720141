#pragma once

#include "core/shell/script.h"

namespace tw::shell {

/// Gives the commands in the shape of a POSIX shell's, so that one reader can follow both:
/// - `$env:NAME` is `${NAME}`, `$Name` is `${name}`, and an assignment is `name=value`;
/// - a bare value is the operand of `write-output`, and a list with commas is several words;
/// - `[Type]::Method(a, b)` is the command `[type]::method a b`;
/// - the commands of a block, a condition or parentheses come before the one that holds them.
Script parsePowerShell(std::string_view line, Allowance &allowance);

} // namespace tw::shell
