#pragma once

#include "core/effects/program.h"
#include "core/shell/script.h"

#include <functional>

namespace tw::effects {

/// A command's words as one rule of its program reads them. It points into the words and the program.
class Arguments {
public:
    using Exists = std::function<bool(const shell::Word &)>;

    /// `call` starts with the program. `alsoValued` are a rule's own options that take a value.
    Arguments(const Program &program, const shell::Words &call, std::span<const std::string> alsoValued = {});

    /// If the rule's command fits, its words are no operands from then on.
    bool takeCommand(const ProgramRule &rule);
    bool fitsOptions(const ProgramRule &rule, const Exists &exists) const;
    bool hasAnyOption(const Strings &patterns) const;

    /// Atoms that stand for input, such as `input` and `<$1`, select nothing here.
    shell::Words select(std::span<const std::string> selector) const;
    /// All words from the selected operand on, options too. For `$0`, all after the rule's command.
    shell::Words wordsFrom(const Selector &selector) const;
    /// The values of the program's `folder` options.
    shell::Words folders() const;
    bool hasLeadingOptions() const;
    bool hasPathInOption() const;

private:
    struct Option {
        std::string name;
        std::optional<shell::Word> value;
        bool isLeading = false;
    };

    /// Returns how many further words it took.
    std::size_t readOption(std::size_t at, std::span<const std::string> alsoValued);
    bool fitsName(std::string_view pattern, std::string_view name) const;
    bool fitsText(std::string_view pattern, std::string_view text) const;
    bool fitsOption(std::string_view pattern, const Option &option) const;
    bool has(const std::string &pattern, const Exists &exists) const;
    std::span<const std::size_t> operandsOf(std::string_view atom) const;
    void select(std::string_view atom, shell::Words &words) const;

    const Program *m_program;
    const shell::Words *m_call;
    std::vector<Option> m_options;
    std::vector<std::size_t> m_operands; ///< Indexes into the call.
    std::size_t m_commandLength = 0;
};

} // namespace tw::effects
