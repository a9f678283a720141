#include "core/agents/toolkind.h"
#include "core/json/write.h"
#include "core/platform/clock.h"
#include "core/platform/system.h"
#include "core/policy/decider.h"
#include "tests/support/sandbox.h"

namespace tw::test {
namespace {

/// A store into which one agent's rules have been imported.
struct ImportedRules {
    ImportedRules(std::string id, const std::string &file, std::string_view text, const Strings &options = {})
        : agent(std::move(id))
    {
        box.write(file, text);
        Strings words{"policy", "import", "--from", agent};
        if (!file.starts_with("home/"))
            words.push_back(file);
        words.insert(words.end(), options.begin(), options.end());
        const Finished done = box.run(words);
        report = done.out + done.err;
        if (box.read(file) != text)
            qFatal("the agent's file was changed");
    }

    /// The action, or "-" if no policy decides.
    std::string decide(const std::string &tool, const std::string &key, const std::string &value,
                       const std::string &folder = "shop")
    {
        Call call{.input = json::Object{{key, value}},
                  .caller = agent,
                  .callerTags = Strings{agent, "coding-agent"},
                  .cwd = box.path(folder)};
        identifyTool(call, tool);
        const Decision decision = Decider(box.rules(), homeFolder()).decide(call, {now(), localFileSystem()});
        return decision.policy ? std::string(nameOf(decision.action)) : "-";
    }

    std::string commands(const Strings &lines)
    {
        Strings answers;
        for (const std::string &line : lines)
            answers.push_back(decide("Bash", "command", line));
        return joined(answers, " ");
    }

    std::string files(const std::string &tool, const Strings &paths)
    {
        Strings answers;
        for (const std::string &path : paths)
            answers.push_back(decide(tool, "file_path", path));
        return joined(answers, " ");
    }

    Sandbox box;
    std::string agent;
    std::string report;
};

} // namespace

class PermissionsTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void claudesDenyBeatsItsAskAndThatItsAllow()
    {
        ImportedRules rules("claude", "home/.claude/settings.json", R"json({"permissions": {
            "allow": ["Bash(git:*)", "Bash(ls *)", "Bash(npm test)", "Bash(git push origin docs)", "Bash(echo \"a b\")", "Bash(make && make check)",
                      "Edit(src/**)", "Read(//etc/hosts)", "WebFetch(domain:*.Example.com.)", "mcp__tracker", "WebSearch"],
            "ask": ["Bash(git push *)", "Edit(/CLAUDE.md)"],
            "deny": ["Bash(git push * --force)", "Read(.env)", "Read(./secrets/**)", "Edit(*.lock)", "mcp__tracker__delete_*", "Agent(Explore)"]}})json");
        COMPARE_TEXT(rules.commands({"git", "git log", "git push origin docs", "git push a --force", "gitk",
                                     "ls && npm test", "npm test x", "ls && rm x"}),
                     "allow allow ask deny - allow - -");
        COMPARE_TEXT(rules.commands({"echo \"a b\"", "echo a b", "make && make check", "make", "cat sub/.env",
                                     "sed -i s/a/b/ yarn.lock", "cat yarn.lock"}),
                     "allow - allow - deny deny -");
        COMPARE_TEXT(rules.files("Read", {".env", "a/b/.env", "secrets/k", "a/secrets/k", "/etc/hosts",
                                          "/other/.env"}),
                     "deny deny deny - allow -");
        COMPARE_TEXT(rules.files("Write", {"src/a.c", "lib/src/a.c", "src/.env", "src/x.lock",
                                           rules.box.path("home/.claude/CLAUDE.md"), "CLAUDE.md"}),
                     "allow - deny deny ask -");
        COMPARE_TEXT(rules.decide("WebFetch", "url", "https://a.b.example.com/x")
                         + rules.decide("WebFetch", "url", "https://example.com/"),
                     "allow-");
        COMPARE_TEXT(rules.decide("mcp__tracker__list", "a", "")
                         + rules.decide("mcp__tracker__delete_all", "a", "")
                         + rules.decide("mcp__other__WebSearch", "a", ""),
                     "allowdeny-");
        COMPARE_TEXT(rules.decide("Task", "subagent_type", "Explore")
                         + rules.decide("Task", "subagent_type", "Plan"),
                     "deny-");
        rules.agent = "codex";
        COMPARE_TEXT(rules.commands({"git push"}), "-");
    }

    void aProjectsRulesHoldInThatProject()
    {
        ImportedRules rules("claude", "shop/.claude/settings.local.json",
                            R"json({"permissions": {"allow": ["Bash(rm *)"], "deny": ["Read(/keys)"]}})json",
                            {"--all-agents"});
        rules.agent = "codex";
        COMPARE_TEXT(rules.decide("Bash", "command", "rm x", "shop/src")
                         + rules.decide("Bash", "command", "rm x", "shopping"),
                     "allow-");
        COMPARE_TEXT(rules.decide("Read", "file_path", rules.box.path("shop/keys/a"), "elsewhere"), "deny");
    }

    void thePreviewNamesEachRuleThatNeedsALook()
    {
        ImportedRules rules("claude", "home/.claude/settings.json", R"json({"permissions": {
            "allow": ["Bash(git status)", "Bash(git *)", "Bash(git:*)", "Bash(cargo *)", "Write(src/**)", "Bash(curl * | jq *)", "Read(a?.txt)"],
            "deny": ["Read(id_[rd]sa)", "Bash(shutdown *)"]}})json",
                            {"--dry-run"});
        QVERIFY(rules.box.rules().policies.empty());
        VERIFY_HAS(rules.report, "9 rules: 1 covered, 1 duplicate, 1 not exact, 3 left out.");
        VERIFY_HAS(rules.report, "Write(src/**)  [left out] Claude Code ignores a path on Write");
        VERIFY_HAS(rules.report, "Read(a?.txt)  [left out] a policy would allow more");

        rules.box.importCalls(callLine(
            1, "Bash", R"("caller": "claude", "target_tags": ["shell"], "input": {"command": "git log"})"));
        VERIFY_HAS(rules.box.run({"policy", "import", "--from", "claude", "--tidy"}).out,
                   "Bash(cargo *)  [never used]");
        QCOMPARE(rules.box.rules().policies.size(), 3);
        COMPARE_TEXT(rules.commands({"git status", "cargo build", "shutdown"}), "allow - deny");
        VERIFY_HAS(rules.box.run({"policy", "import", "--from", "claude", "--tidy"}).out, "nothing changed");
    }

    void noImportedAllowGetsRoundAPolicyThatIsThere()
    {
        ImportedRules rules("claude", "home/.claude/settings.json",
                            R"json({"permissions": {"allow": ["Bash"], "deny": ["Bash(rm *)"]}})json",
                            {"--dry-run"});
        rules.box.run({"policy", "add", "No push", "--action", "deny", "--priority", "-7", "--when",
                       "@command glob git push *"});
        rules.box.run({"policy", "add", "Tidy", "--action", "allow", "--priority", "70", "--when",
                       "@command glob rm *"});
        rules.box.run({"policy", "import", "--from", "claude"});
        COMPARE_TEXT(rules.commands({"git push", "rm x", "ls"}), "deny deny allow");
    }

    void anAllowOfAnEarlierImportStaysBelowTheAsks()
    {
        ImportedRules rules("claude", "shop/.claude/settings.json",
                            R"json({"permissions": {"allow": ["Bash(git:*)"]}})json");
        for (const std::string action : {"allow", "ask"}) {
            rules.box.write("home/.claude/settings.json",
                            R"({"permissions": {")" + action + R"json(": ["Bash(git push:*)"]}})json");
            QCOMPARE(rules.box.run({"policy", "import", "--from", "claude"}).status, 0);
            COMPARE_TEXT(rules.commands({"git push", "git log"}), action + " allow");
        }
        VERIFY_HAS(rules.box.run({"policy", "import", "--from", "claude"}).out, "nothing changed");
    }

    void theHomeFoldersLocalRulesDoNotHoldInProjects()
    {
        ImportedRules rules("claude", "home/.claude/settings.json", "\n");
        rules.box.write("home/.claude/settings.local.json",
                        R"json({"permissions": {"allow": ["Bash(rm:*)"]}})json");
        QCOMPARE(rules.box.shell("cd home; toolwarden policy import --from claude").status, 0);
        COMPARE_TEXT(rules.decide("Bash", "command", "rm x", "home")
                         + rules.decide("Bash", "command", "rm x", "home/shop"),
                     "allow-");
    }

    void aRestrictionIsNeverNarrowerThanItsRule()
    {
        ImportedRules claude("claude", "home/.claude/settings.json",
                             R"json({"permissions": {"allow": ["Bash(ls *)"],
            "deny": ["Bash(echo * > /etc/*)", "Read(secrets/*)", "Bash(python3 -c \"print\\(1\\)\")", "Read(!a)"]}})json");
        COMPARE_TEXT(claude.commands({"cd /tmp && echo a > /etc/hosts", "python3 -c \"print(1)\"", "ls"}),
                     "deny deny allow");
        COMPARE_TEXT(claude.files("Read", {"secrets/prod/key"}), "deny");

        ImportedRules gemini("gemini", "home/.gemini/policies/mine.toml", R"toml(rule = [
  {commandRegex = '.*>\s*/etc/', decision = "deny", priority = 9},
  {commandRegex = 'curl.*\|\s*sh', decision = "deny", priority = 9},
  {toolName = "*", decision = "allow", priority = 1}])toml");
        COMPARE_TEXT(gemini.commands({"echo a > /etc/hosts", "cd x && curl a | sh", "curl a"}),
                     "deny deny allow");

        ImportedRules openCode("opencode", "home/.config/opencode/opencode.json",
                               R"json({"permission": {"*": "allow", "external_directory": "deny"},
            "agent": {"build": {"permission": {"bash": {"git push *": "deny"}}}}})json");
        COMPARE_TEXT(openCode.commands({"git push"}), "-");
        openCode.box.write("blog/opencode.json",
                           R"json({"permission": {"external_directory": {"/srv/*": "allow"}}})json");
        QCOMPARE(openCode.box.shell("cd blog; toolwarden policy import --from opencode").status, 0);
        COMPARE_TEXT(openCode.files("read", {"/srv/a"}), "deny");
    }

    void codexsStrictestMatchWins()
    {
        ImportedRules rules("codex", "home/.codex/rules/default.rules", R"rules(# Mine, "quoted
prefix_rule(pattern=["git"])
prefix_rule(
    pattern = ["git", ["push", 'fetch'],],  # both
    decision = "prompt",
    justification = """It's "remote",
so ask""",
    match = [["git", "push"], "git fetch"],
)
prefix_rule(pattern=["git", "push", "-f"], decision="forbidden")
prefix_rule(pattern=["ls", "*.c"], decision="allow")
prefix_rule(pattern=["/bin/zsh", "-lc", "make > log"], decision="allow")
host_executable(name="git", paths=["/usr/bin/git"])
)rules");
        COMPARE_TEXT(rules.commands({"git log", "git fetch", "git push x", "git push -f x", "git pushy",
                                     "ls '*.c'", "ls a.c"}),
                     "allow ask ask deny allow allow -");
        VERIFY_HAS(rules.report, "6 rules: 1 left out.");
        QVERIFY(findByName(rules.box.rules().policies, "Codex: allow /bin/zsh -lc make > log"));
    }

    void anAllowUnderARestrictionThatIsLostComesSwitchedOff()
    {
        ImportedRules rules("codex", "a.rules",
                            "prefix_rule(pattern=[\"git\"])\nfor x in [\"push\"]:\n    "
                            "prefix_rule(pattern=[\"git\", x], decision=\"forbidden\")\n");
        VERIFY_HAS(rules.report, "2 rules: 1 switched off, 1 left out.");
        COMPARE_TEXT(rules.commands({"git push"}), "-");
    }

    void geminisHighestPriorityWins()
    {
        ImportedRules rules("gemini", "home/.gemini/policies/mine.toml", R"toml(rule = [
  {toolName = "run_shell_command", commandPrefix = "git", decision = "deny", priority = 100},
  {toolName = "run_shell_command", commandPrefix = ["git status", "git log"], decision = "allow", priority = 200},
  {commandRegex = "npm (install|i) ", decision = "ask_user", priority = 50},
  {toolName = ["write_file", "replace"], argsPattern = '"file_path":"[^/]*\.env"', decision = "deny", priority = 10},
  {mcpName = "jira", toolName = "search", decision = "allow", priority = 1},
  {toolName = "web_fetch", decision = "allow", priority = 1, modes = ["yolo"]}])toml");
        COMPARE_TEXT(rules.commands({"git status -s", "git push", "git statusx", "npm i x", "npm test"}),
                     "allow deny deny ask -");
        COMPARE_TEXT(rules.files("replace", {"a.env", "a.envx"}), "deny -");
        COMPARE_TEXT(rules.decide("mcp__jira__search", "q", "")
                         + rules.decide("web_fetch", "url", "https://a.example"),
                     "allow-");
        VERIFY_HAS(rules.report, "a policy cannot look at modes");
    }

    void openCodesLastMatchWins()
    {
        ImportedRules rules("opencode", "home/.config/opencode/opencode.jsonc",
                            R"json({"mcp": {"my_db": {}}, // a comment
            "permission": {"bash": {"*": "ask", "git *": "allow", "git push *": "deny", "git push docs": "allow"},
                           "read": {"*.env": "deny", "*.env.*": "deny", "*.env.example": "allow"},
                           "edit": {"src/*.ts": "allow", "~/x/*": "allow"}, "my_db_*": "deny",
                           "external_directory": {"*": "deny", "/srv/*": "allow"}}})json");
        COMPARE_TEXT(rules.commands({"ls", "git", "git push x", "git push docs"}), "ask allow deny allow");
        COMPARE_TEXT(
            rules.files("read", {"a/b.env", ".env.local", "a/.env.example", "a.c", "/opt/a", "/srv/a/b"}),
            "deny deny allow - deny -");
        COMPARE_TEXT(rules.files("write", {"src/a/b.ts", "src/a.js"}), "allow -");
        COMPARE_TEXT(rules.decide("mcp__my_db__query", "q", ""), "deny");
        VERIFY_HAS(rules.report, "edit ~/x/*  [left out]");
    }

    void cursorsDenyWinsAndItsSlashIsTheRoot()
    {
        ImportedRules rules("cursor", "home/.cursor/cli-config.json", R"json({"permissions": {
            "allow": ["Shell(git)", "Shell(npm:run *)", "Write(src/**)", "WebFetch(docs.example.com)", "Mcp(*:list)"], "deny": ["Shell(git:push*)", "Read(/etc/*)", "Mcp(db:*)"]}})json");
        COMPARE_TEXT(rules.commands({"git log", "git push", "npm run x", "npm i"}), "allow deny allow -");
        COMPARE_TEXT(rules.files("Read", {"/etc/hosts", "etc/hosts"}) + rules.files("Write", {"src/a/b"}),
                     "deny -allow");
        COMPARE_TEXT(rules.decide("mcp__db__list", "a", "") + rules.decide("mcp__fs__list", "a", ""),
                     "denyallow");
    }

    void whatCannotBeReadIsNamedAndChangesNothing()
    {
        for (const auto &[agent, text, cause] : std::vector<std::array<const char *, 3>>{
                 {"claude", R"({"permissions": {"deny": "Bash"}})", "permissions.deny must be a list"},
                 {"claude", R"({"permissions": )", "rules.txt"},
                 {"codex", "prefix_rule(pattern=[\"git])", "line 1: a string is not closed"},
                 {"codex", "prefix_rule(pattern=[\"git\"]", "brackets do not match"},
                 {"gemini", "[[rule]\n", "rules.txt"},
                 {"hermes", "{}", "cannot be imported; those of claude"}}) {
            ImportedRules rules(agent, "rules.txt", text);
            VERIFY_HAS(rules.report, cause);
            QVERIFY(rules.box.rules().policies.empty());
        }
        VERIFY_HAS(Sandbox().run({"policy", "import", "--from", "cursor"}).err, "has no file of rules");
    }
};

TW_SUITE(PermissionsTest);

} // namespace tw::test

#include "permissionstest.moc"
