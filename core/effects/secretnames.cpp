#include "core/effects/secretnames.h"

#include "core/base/resources.h"
#include "core/effects/program.h"
#include "core/json/yaml.h"

namespace tw::effects {
namespace {

struct SecretNames {
    Strings files, paths, homeFiles, otherPaths, otherFiles, sampleFiles, variables, otherVariables,
        sampleVariables;
};

const SecretNames &secretNames()
{
    static const SecretNames names = [] {
        const json::Value lists =
            json::parseYaml(std::string(resourceText("secrets.yaml")), json::Scalars::AsText).value();
        const auto list = [&](std::string_view key) { return splitAt(lists[key].text(), " \n"); };
        return SecretNames{list("files"),       list("paths"),           list("home_files"),
                           list("other_paths"), list("other_files"),     list("sample_files"),
                           list("variables"),   list("other_variables"), list("sample_variables")};
    }();
    return names;
}

bool fitsAnyPattern(const Strings &patterns, std::string_view text)
{
    return std::ranges::any_of(patterns, [&](const std::string &each) {
        // Most patterns are ruled out by their first or last letter, which is far quicker to tell.
        return !text.empty() && (each.front() == '*' || each.front() == text.front())
               && (each.back() == '*' || each.back() == text.back()) && matchesWildcard(each, text);
    });
}

bool isSecretName(std::string_view path, const FileSystem &files)
{
    const SecretNames &names = secretNames();
    const std::string_view name = path.substr(path.rfind('/') + 1);
    const bool mayBeInHiddenFolder = path.starts_with('.') || contains(path, "/.")
                                     || path.starts_with("/etc/") || path.starts_with("/proc/")
                                     || contains(path, "/run/");
    return (fitsAnyPattern(names.files, name)
            || (mayBeInHiddenFolder && fitsAnyPattern(names.paths, '/' + std::string(path)))
            || (fitsAnyPattern(names.homeFiles, name)
                && path == withHomeExpanded("~/" + std::string(name), files)))
           && !fitsAnyPattern(names.otherPaths, path) && !fitsAnyPattern(names.otherFiles, name);
}

} // namespace

bool isSecretFile(std::string_view path, const FileSystem &files)
{
    const std::size_t start = path.rfind('/') + 1;
    if (path.find_first_of("*?", start) == std::string_view::npos && !path.substr(0, start).ends_with("**/"))
        return isSecretName(path, files);
    std::string pattern(path.substr(start));
    std::ranges::replace(pattern, '?', '*');
    // `*.json` would find credentials.json, but is no search for it.
    const auto picksOut = [&](const std::string &sample) {
        const std::size_t dot = sample.rfind('.');
        const std::string ordinary = "x" + (dot == 0 || dot == std::string::npos ? "" : sample.substr(dot));
        return matchesWildcard(pattern, sample) && !matchesWildcard(pattern, ordinary)
               && !matchesWildcard(pattern, "x.x");
    };
    return isSecretName(path, files) || std::ranges::any_of(secretNames().sampleFiles, picksOut);
}

bool holdsVariables(std::string_view path)
{
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return contains(name, "env") || isOneOf(name, {".dev.vars", ".npmrc", ".pypirc", "credentials"});
}

bool isSecretVariable(std::string_view name)
{
    return fitsAnyPattern(secretNames().variables, name)
           && !fitsAnyPattern(secretNames().otherVariables, name);
}

bool findsSecretVariable(std::string_view expression)
{
    std::string upper(expression);
    std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return char(std::toupper(c)); });
    const Strings words = splitAt(upper, "|\\^$()=.*+? ");
    return words.empty() || std::ranges::any_of(words, [](const std::string &word) {
               return isSecretVariable(word)
                      || (word.size() > 2
                          && std::ranges::any_of(secretNames().sampleVariables, [&](const std::string &name) {
                                 return contains(name, word);
                             }));
           });
}

} // namespace tw::effects
