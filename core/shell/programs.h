#pragma once

#include "core/shell/script.h"

namespace tw::shell {

// What is known of particular programs.

/// A command with its wrappers taken off.
struct Unwrapped {
    /// The command as written, and then without more and more of what stands around the real one.
    Strings forms;
    std::vector<Words> calls; ///< Each that was found inside, and last the innermost, from its program on.
    Strings scripts; ///< Text that it runs as shell commands.
    bool runsItsInput = false;
    bool hasUnknownProgram = false;
};

Unwrapped unwrap(const Words &words, Allowance &allowance);

/// The script of a bare `sh`, `bash` or `zsh` with -c or -lc.
const Word *scriptOfBareShell(const Words &words);

/// Without its folder.
std::string_view programOf(const Words &call);

struct Operand {
    Word word;
    bool isWritten = false;
};

/// The words of an unwrapped call that may name files.
std::vector<Operand> operandsOf(const Words &call);

/// `a{b,c}` as `ab` and `ac`, and `{a..c}` likewise. Of a range of over 64 numbers, only the ends are given.
Words expandBraces(const Word &word, Allowance &allowance);

} // namespace tw::shell
