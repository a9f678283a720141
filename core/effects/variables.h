#pragma once

#include "core/effects/stream.h"

#include <map>
#include <set>

namespace tw::effects {

/// A variable or a substitution in a word.
struct Expansion {
    std::size_t start = 0;
    std::size_t end = 0;
    std::string_view name; ///< Of a variable.
    std::string_view modifier; ///< The `:-x` of `${name:-x}`.
    const Stream *output = nullptr; ///< Of a substitution that has run.
};

/// What a line has said about its variables and substitutions so far.
class Variables {
public:
    /// `folders` is kept up to date by its owner, and gives `$PWD`.
    Variables(shell::Allowance &allowance, const FileSystem &files, const Strings &folders)
        : m_allowance(allowance)
        , m_files(files)
        , m_folders(folders)
    {
    }

    /// It holds one of the values. With `keepsEarlier` it may still hold what it did.
    void assign(const std::string &name, shell::Words values, bool keepsEarlier = false);
    void setOutput(const std::string &substitution, Stream output);
    /// The line has tested these variables, so they are not taken to be empty.
    void guardThoseIn(const shell::Word &word);
    void guardAll() { m_guardsAll = true; }

    /// What is not known stays as it was written.
    shell::Words expand(const shell::Word &word, bool splits = true);
    /// Calls `use` once for each choice among the values of the words' variables.
    void forEachChoice(const shell::Words &words, const std::function<void()> &use);

    /// The results point into the word and this object.
    std::vector<Expansion> expansionsIn(const shell::Word &word) const;
    bool mayBeEmpty(const Expansion &expansion) const;

private:
    std::optional<shell::Words> valuesOf(const Expansion &expansion, bool isQuoted);

    shell::Allowance &m_allowance;
    const FileSystem &m_files;
    const Strings &m_folders;
    std::map<std::string, shell::Words, std::less<>> m_values;
    std::map<std::string, Stream, std::less<>> m_outputs;
    std::set<std::string, std::less<>> m_guarded;
    bool m_guardsAll = false;
};

/// At white space.
shell::Words splitIntoWords(const shell::Word &text);

} // namespace tw::effects
