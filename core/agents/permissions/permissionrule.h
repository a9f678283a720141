#pragma once

#include "core/policy/policy.h"

namespace tw {

/// A file of an agent's own permission rules.
struct PermissionFile {
    std::string path;
    std::string text;
    std::string project; ///< The folder for which it holds; empty if it holds everywhere.
    bool isSystems = false;
};

/// One of an agent's own rules, on its way to being a policy.
struct PermissionRule {
    PermissionRule(const PermissionFile &file, std::string spelling, Action action);

    std::string text; ///< As its file has it.
    std::string path;
    std::string project;
    Policy policy; ///< Without a name, a caller or a priority.
    std::string caveat; ///< How the policy differs from the rule, or why there is none.
    /// A rule is moot if it has no effect on the calls that policies see, so that nothing is lost without it.
    enum class Fate { Carried, LeftOut, Moot } fate = Fate::Carried;

    bool allows() const { return policy.action == Action::Allow; }
    void leaveOut(const std::string &why);
    void ignore(const std::string &why);
    /// The policy is for more calls than the rule. That only ever stands for a restriction.
    void broaden(const std::string &why);

    // Each narrows the policy to such calls.

    /// By the name that the trail has for it, with `*` for anything.
    void matchTool(std::string_view name);
    void matchMcpTool(std::string_view server, std::string_view tool);
    /// As it would be typed, with `*` for anything.
    void matchCommand(std::string_view pattern);
    /// Commands that start with any of these lists of words.
    void matchCommandStarts(const std::vector<Strings> &starts);
    /// `kind` is that of the tool, and the patterns are those of `@path`, but for `?`, `[]` and `{}`.
    void matchFiles(const char *kind, Strings patterns);
    /// "example.com", "*.example.com" or "*".
    void matchHost(std::string_view pattern);
    void matchArgument(const std::string &name, std::string_view pattern);

    /// The folder that relative paths start from.
    std::string projectFolder() const { return project.empty() ? "$PROJECT" : project; }
};

using PermissionRules = std::vector<PermissionRule>;

/// Where an agent keeps its rules, and how to read them. A file's name may have a `*`.
struct PermissionFormat {
    Strings userFiles; ///< In the agent's folder.
    Strings projectFiles;
    Strings systemFiles; ///< In the system's folder of settings.
    /// Gets the files in that order, and gives the rule that wins first.
    Result<PermissionRules> (*read)(const std::vector<PermissionFile> &files);
    Strings notes; ///< What differs for all rules of a kind.
};

/// "Bash(ls *)" as "Bash" and "ls *".
std::pair<std::string_view, std::optional<std::string_view>> splitSpecifier(std::string_view rule);

/// Reads `permissions.deny`, `ask` and `allow`, which win in that order. `translate` fills in each rule's
/// policy.
Result<PermissionRules> readPermissionLists(const std::vector<PermissionFile> &files,
                                            void (*translate)(PermissionRule &, const PermissionFile &));

void sortStrictestFirst(PermissionRules &rules);

} // namespace tw
