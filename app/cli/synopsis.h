#pragma once

#include "core/base/strings.h"

namespace tw::cli {

/// A command as `--help` describes it, from which the manual page and the completions are written.
struct Synopsis {
    using Terms = std::vector<std::pair<std::string, std::string>>;

    struct Option {
        Strings names; ///< With their dashes.
        std::string value; ///< Such as FILE or "allow|deny"; empty for a flag.
        std::string help;
    };

    std::string name;
    std::string path; ///< Such as "toolwarden policy list".
    std::string summary;
    std::string usage;
    std::string example;
    Terms terms; ///< Such as the settings, each with its meaning.
    std::vector<Option> options;
    std::vector<Synopsis> commands;

    /// It and all below it, each before its own commands.
    std::vector<const Synopsis *> all() const
    {
        std::vector<const Synopsis *> list{this};
        for (const Synopsis &command : commands) {
            const std::vector<const Synopsis *> below = command.all();
            list.insert(list.end(), below.begin(), below.end());
        }
        return list;
    }
};

std::string manualPage(const Synopsis &program);
std::string bashCompletion(const Synopsis &program);
std::string zshCompletion(const Synopsis &program);

} // namespace tw::cli
