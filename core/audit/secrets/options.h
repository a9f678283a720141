#pragma once

#include "core/audit/secrets/scanning.h"

#include <span>

// Secrets that are known by the program that they are given to.

namespace tw::secrets {

using Arguments = std::span<const std::string_view>;

struct WordPart {
    std::size_t word = 0;
    Span span;
};

/// Never in the first word. A program counts wherever it stands, so that `sudo` and `docker exec` need no
/// rule.
std::vector<WordPart> findInArguments(Arguments words);

/// The value of a word such as `API_TOKEN=two words`, if it is a secret.
Span secretOfAssignment(std::string_view word);

/// The secret in a line that the command reads, as after `echo abc | docker login --password-stdin`.
Span secretOfInput(Arguments words, std::string_view input);

/// Whether all that the program is given are files and options without secrets.
bool takesOnlyFiles(std::string_view program);

/// The program's name without its folder.
std::string_view programName(std::string_view word);

/// Lists of the programs whose commands are worth reading when a text quotes them.
std::vector<std::string_view> programsWithSecrets();
bool isProgramWithSecrets(std::string_view name);

} // namespace tw::secrets
