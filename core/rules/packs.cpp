#include "core/rules/packs.h"

#include "core/policy/conditions/derivedargument.h"
#include "core/policy/toolkinds.h"

namespace tw {
namespace {

Condition commandFits(const Strings &patterns)
{
    return {std::string(commandArgument.name), Operator::Glob, patterns};
}

Condition commandMatches(const Strings &expressions, Operator operation = Operator::Matches)
{
    return {std::string(commandArgument.name), operation, expressions};
}

Condition pathFits(const Strings &patterns, Operator operation = Operator::Glob)
{
    return {std::string(pathArgument.name), operation, patterns};
}

Policy denying(std::string name, std::int64_t priority, Strings targetTags, std::vector<Condition> when)
{
    return {.name = std::move(name),
            .targetTags = std::move(targetTags),
            .action = Action::Deny,
            .priority = priority,
            .when = std::move(when)};
}

Pack secretsPack(const OwnFiles &own)
{
    Strings keys{"~/.ssh/**",
                 "~/.gnupg/**",
                 "~/.aws/**",
                 "~/.azure/**",
                 "~/.config/gcloud/**",
                 "~/.kube/config",
                 "~/.docker/config.json",
                 "~/.config/gh/hosts.yml",
                 "~/.netrc",
                 "~/.npmrc",
                 "~/.pypirc",
                 "~/.git-credentials",
                 "~/.password-store/**",
                 "**/id_rsa",
                 "**/id_ed25519"};
    keys.insert(keys.end() - 2, own.agentCredentials.begin(), own.agentCredentials.end());
    return {"secrets",
            "Protect secrets",
            "No reading or changing of SSH and cloud keys, tokens, or .env files.",
            {denying("Keys and tokens", 900, {}, {pathFits(keys)}),
             denying("Environment files", 900, {},
                     {pathFits({"**/.env", "**/.env.*"}),
                      pathFits({"**/.env*.example", "**/.env*.sample", "**/.env*.template", "**/.env*.dist"},
                               Operator::NotGlob)})}};
}

Pack destructivePack()
{
    return {
        "destructive",
        "No destructive shell",
        "No wiping of disks, home or top-level folders, or of git's history and uncommitted work.",
        {denying("Deleting whole trees", 800, {},
                 {commandMatches({R"(rm( .*)? (-[a-zA-Z]*[rR][a-zA-Z]*|--r\w*)( .*)?)"}),
                  pathFits({"/", "/*", "~/", "~/*", "/home/*", "**/.git"})}),
         denying("Changing whole trees", 800, {},
                 {commandMatches({R"((chmod|chown)( .*)? (-[a-zA-Z]*R[a-zA-Z]*|--rec\w*)( .*)?)"}),
                  pathFits({"/", "/*", "~/", "/home/*"})}),
         denying(
             "Destructive commands", 800, {kinds::shell},
             {commandMatches(
                 {R"(rm( .*)? (-[a-zA-Z]*[rR][a-zA-Z]*|--r\w*)( .*)? (\.|\.\.|\*|\./\*|\.\./\*|\$\{?PWD\}?|\$\{?\w+\}?/\*?)/?( .*)?)",
                  R"(git (reset( \S+)* --ha\w*|clean( \S+)* (-[dqxX]*f[dfqxX]*|--f\w*)|stash clear)( .*)?)",
                  R"(git (checkout( \S+)* (\./?|-f|--force)|restore( --| -W| --source\S*|( \S+)* --worktree( \S+)*)* \./?)( .*)?)",
                  R"(git push( \S+)* (-[a-zA-Z]*f[a-zA-Z]*|--force|--mirror|\+\S+)( .*)?)",
                  R"((mkfs\S*|wipefs|shred|blkdiscard|shutdown|reboot|poweroff)( .*)?)",
                  R"(find (/|~|\$HOME)/?( .*)? -delete( .*)?)"})}),
         denying("Writing to disks", 800, {kinds::fileWrite},
                 {pathFits({"/dev/sd*", "/dev/nvme*", "/dev/vd*", "/dev/mmcblk*", "/dev/mapper/*"})})}};
}

Pack publishingPack()
{
    Policy policy = denying("Publishing or pushing", 700, {kinds::shell},
                            {commandFits({"git push *",
                                          "npm publish *",
                                          "npm unpublish *",
                                          "pnpm publish *",
                                          "yarn publish *",
                                          "yarn npm publish *",
                                          "bun publish *",
                                          "cargo publish *",
                                          "twine upload *",
                                          "uv publish *",
                                          "poetry publish *",
                                          "gem push *",
                                          "docker push *",
                                          "docker image push *",
                                          "podman push *",
                                          "helm push *",
                                          "gh release create *",
                                          "gh pr merge *",
                                          "mvn deploy *",
                                          "mvn * deploy *",
                                          "yarn workspace * publish *",
                                          "docker build* --push *",
                                          "dotnet nuget push *"})});
    policy.action = Action::Ask;
    return {"publishing",
            "Ask before publishing or pushing",
            "A push, or a release to a registry, waits for you.",
            {policy}};
}

Pack readOnlyPack()
{
    Pack pack{
        "read-only",
        "Read-only agent",
        "Coding agents, and any tagged read-only, may look but not write, and run only commands that read.",
        {denying("No writing", 750, {kinds::fileWrite}, {}),
         denying(
             "Only commands that read", 750, {kinds::shell},
             {commandMatches(
                 {R"((ls|cat|head|tail|wc|grep|rg|find|tree|stat|file|du|df|diff|cmp|pwd|cd|echo|printf|which|basename)( .*)?)",
                  R"((LC_ALL=C )?(dirname|realpath|sort|cut|tr|nl|jq|test|\[|\[\[|true|false|whoami|uname)( .*)?)",
                  R"(date( -u)?( \+.*)?|uniq( -\w+)*|xargs( -[0r]+)* (grep|wc|cat|ls)( .*)?|git stash list)",
                  R"(sed -n [0-9,$]+p( [^-]\S*)*)",
                  R"(git( -C \S+| --no-pager)* ((status|log|diff|show|blame|grep|ls-files|rev-parse)( .*)?|(branch|remote|tag)( -[avr]+| --list| --show-current)*))"},
                 Operator::NotMatches)}),
         denying("No options that write", 750, {kinds::shell},
                 {commandMatches({R"(find( .*)? -(delete|exec\w*|ok\w*|fls|fprint\w*)( .*)?)",
                                  R"((sort|tree)( .*)? (-\w*o|--o|--co).*)",
                                  R"(git( .*)? (--ou|--ext-|--op|-\w*O).*)",
                                  R"((printf|test|\[\[?)( .*)? -v.*|(find|sort|tree|rg|git) .*(\$\(|`).*)",
                                  R"(rg( .*)? --(pre|hostname-bin)[= ].*)"})})}};
    for (Policy &policy : pack.policies)
        policy.callerTags = {"coding-agent", std::string(readOnlyTag)};
    return pack;
}

Pack ownPack(const OwnFiles &own)
{
    Strings settings = own.programsAndConfigs;
    settings.insert(settings.end(), own.hookSettings.begin(), own.hookSettings.end());
    return {
        std::string(selfProtectionPack),
        "Keep agents away from Toolwarden",
        "They cannot touch its store or their own hook settings, approve their own calls, or change the "
        "rules.",
        {denying("Toolwarden's store", 1000, {}, {pathFits({own.storeFolder + "/**"})}),
         denying("Hook settings", 1000, {kinds::fileWrite}, {pathFits(settings)}),
         denying("Folders of hook settings", 1000, {kinds::fileWrite},
                 {pathFits(own.agentFolders),
                  commandMatches({R"(mkdir .*|cp( [^-]\S*)+)"}, Operator::NotMatches)}),
         denying(
             "Toolwarden's commands", 1000, {kinds::shell},
             {commandMatches(
                 {R"(toolwarden (approvals|allowlist|agent|config|connect|disconnect|serve|skill|hook)( .*)?)",
                  R"(toolwarden (policy|audit)( .*)? (add|remove|import|packs|restore|prune)( .*)?)",
                  R"((pkill|killall)( .*)? \S*toolwarden.*|toolwarden-serve .*)"})})}};
}

} // namespace

std::vector<Pack> starterPacks(const OwnFiles &own)
{
    std::vector<Pack> packs{ownPack(own), secretsPack(own), destructivePack(), publishingPack(),
                            readOnlyPack()};
    for (Pack &pack : packs) {
        for (Policy &policy : pack.policies)
            policy.description = "Starter pack: " + pack.title;
    }
    return packs;
}

Result<ChangeSet> planPacks(const Rules &rules, const OwnFiles &own, const Strings &ids)
{
    const std::vector<Pack> packs = starterPacks(own);
    for (const std::string &id : ids) {
        if (std::ranges::count(packs, id, &Pack::id) == 0)
            return fail(ErrorCode::NotFound, "there is no starter pack " + quote(id));
    }
    ChangeSet changes;
    for (const Pack &pack : packs) {
        for (const Policy &policy : pack.policies) {
            if (std::ranges::count(ids, pack.id) > 0 && !findByName(rules.policies, policy.name))
                changes.policies.push_back(PolicyChange::adding(policy));
        }
    }
    return changes;
}

} // namespace tw
