#pragma once

#include "core/base/strings.h"

#include <span>

namespace tw::shell {

/// A word with its quotes removed. Variables and substitutions stay as they were written.
struct Word {
    /// For each byte of the text.
    enum Origin : char { Plain = 'p', Quoted = 'q', Expansion = 'x' };

    std::string text;
    std::string origins;
    bool hasDoubleQuotes = false; ///< Then what a variable in it holds is not split into words.

    static Word literal(std::string_view text)
    {
        return {std::string(text), std::string(text.size(), Quoted)};
    }

    void append(std::string_view bytes, Origin origin)
    {
        text += bytes;
        origins.append(bytes.size(), origin);
    }
    Word from(std::size_t start, std::size_t length = std::string::npos) const
    {
        return {text.substr(start, length), origins.substr(start, length)};
    }
    bool hasExpansion() const { return origins.find(Expansion) != std::string::npos; }
    /// The first of the characters that stands outside quotes and expansions.
    std::size_t findPlain(std::string_view characters, std::size_t start = 0) const;
    /// `NAME=value`, `NAME+=value` or `NAME[index]=value`.
    bool isAssignment() const;
};

using Words = std::vector<Word>;
std::string joinedWords(std::span<const Word> words);

struct Redirection {
    Word file;
    bool writes = false;
    bool takesOutput = false; ///< It is the standard output that goes there.
    bool appends = false;
};

/// A simple command. It has no words if it only stands for a group's redirections or a loop's operands.
struct Command {
    Words words; ///< With its leading assignments.
    Words operands; ///< Words that are part of no command, such as those that a loop runs over.
    std::vector<Redirection> redirections;
    std::optional<std::size_t> hereText; ///< What it reads, as an index into the script's.
    bool readsPipe = false;
    std::optional<Word> loopInput; ///< For a `read`, the file after the `done <` of its loop.
    std::string loopVariable; ///< It takes each of the operands in turn.

    // Each pipe and each substitution is a stream with a number. The script's own input and output are 0.
    std::size_t readsFrom = 0;
    std::size_t writesTo = 0;

    // What it takes to follow `cd`.
    std::size_t scope = 0; ///< Each subshell has its own.
    std::size_t chain = 0; ///< Commands share one while each runs only if the one before has succeeded.
    bool isConditional = false;
    std::optional<std::size_t> loopScope; ///< That of the nearest loop round it.
};

struct Substitution {
    std::string text; ///< As it stands in its word, such as `$(pwd)`.
    std::size_t stream = 0;
};

struct Function {
    std::string name;
    std::string body;
    std::size_t firstCommand = 0; ///< Its commands are among the script's, up to `endOfCommands`.
    std::size_t endOfCommands = 0;
};

struct Script {
    std::vector<Command> commands; ///< A substitution's come before the command that holds it.
    Words hereTexts;
    std::vector<Substitution> substitutions;
    std::vector<Function> functions;
    std::size_t streamCount = 1;
    std::vector<std::size_t> parentScopes{0};
    /// Why reading stopped. The commands up to there are listed, since a shell may have run them by then.
    std::string problem;
};

/// Shared by a line and the scripts inside it, which keeps the work linear in the line's length.
struct Allowance {
    static constexpr int maxDepth = 64;
    static constexpr std::int64_t maxWords = 100'000;

    explicit Allowance(std::size_t lineBytes)
        : bytes(8 * std::int64_t(lineBytes) + (1 << 20))
    {
    }

    bool isSpent() const { return bytes < 0 || words < 0; }

    std::int64_t bytes;
    std::int64_t words = maxWords;
    int depth = 0;
};

/// Zsh is bash with zsh's patterns and short loops, and so reads every line that bash does.
enum class Dialect { Bash, Zsh, Fish, PowerShell };

/// Reads a line as that shell would, without running or expanding anything.
Script parse(std::string_view line, Allowance &allowance, Dialect dialect = Dialect::Bash);

} // namespace tw::shell
