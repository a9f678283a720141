#include "tests/support/sandbox.h"

#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace tw::test {

class CommandLineTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void everyCommandHasHelpWithAnExample()
    {
        const Sandbox box;
        std::vector<Strings> commands{{}};
        for (std::size_t i = 0; i < commands.size(); ++i) {
            Strings words = commands[i];
            words.emplace_back("--help");
            const Finished help = box.run(words);
            QCOMPARE(help.status, 0);
            VERIFY_HAS(asText(help.out).section(u"Example:"_s, 1), "toolwarden " + joined(commands[i], " "));
            for (const auto &match : QRegularExpression(u"\n  (\\w+)  "_s)
                                         .globalMatch(asText(help.out).section(u"Commands:"_s, 1))) {
                words.back() = match.captured(1).toStdString();
                commands.push_back(words);
            }
        }
        QVERIFY(commands.size() > 30);
    }

    void mistakesExitWithTwo()
    {
        const Sandbox box;
        for (const char *words :
             {"nonsense", "policy", "policy list extra", "audit search --jsno", "audit search --limit x",
              "audit search status:x", "audit prune", "exec", "exec --bogus -- true", "config set mode loud",
              "config set unmatched perhaps", "config get colour", "policy remove absent",
              "policy add p --action deny --caller-tags ''", "allowlist add absent t",
              "policy export > /dev/full", "policy export --output store/enforcing",
              "audit export --output store/../store/toolwarden.db"}) {
            const Finished finished = box.shell(std::string("toolwarden ") + words);
            QVERIFY2(finished.status == 2 && finished.err.starts_with("toolwarden: "), words);
        }
    }

    void theStoreIsWhereTheFlagOrTheEnvironmentSays()
    {
        const Sandbox box;
        const Finished finished = box.shell(
            "toolwarden --home a exec true; toolwarden policy list --home 'b?#%20'; TOOLWARDEN_HOME= "
            "XDG_DATA_HOME=$PWD/c toolwarden config get >/dev/null; find . -name '*.db' | sort");
        COMPARE_TEXT(finished.out,
                     "./a/toolwarden.db\n./b?#%20/toolwarden.db\n./c/toolwarden/toolwarden.db\n");
    }

    void policiesAreAddedListedAndRemoved()
    {
        const Sandbox box;
        QCOMPARE(box.run({"policy", "add", "[a,b]", "--action", "allow", "--caller-tags", "x, y",
                          "--constraint", "amount <= 5", "--priority", "-3"})
                     .status,
                 0);
        VERIFY_HAS(box.run({"policy", "add", "[a,b]", "--action", "deny"}).err, "already exists");
        const json::Value listed = box.run({"policy", "list", "--json"}).jsonLines().at(0);
        QVERIFY(listed["name"].text() == "[a,b]" && listed["priority"].integer() == -3
                && listed["id"].integer() == 1);
        QVERIFY(listed["caller_tags"] == parsed(R"(["x", "y"])")
                && listed["constraints"] == parsed(R"({"amount": {"operator": "<=", "value": 5}})"));
        QCOMPARE(box.run({"policy", "remove", "[a,b]"}).status, 0);
        QVERIFY(
            parsed(box.run({"policy", "export"}).out)
            == parsed(
                R"({"policies": [], "total": 0, "allowlists": [], "settings": {"mode": "enforce", "unmatched": "allow", "redact": "on", "redact_patterns": [], "record_prompts": "on", "skip_prompts": "off", "tool_kinds": [], "ask_timeout": 50}})"));
    }

    void anInvalidFileChangesNothing()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        const std::string before = box.run({"policy", "export"}).out;
        const Finished refused =
            box.run({"policy", "import", "--replace", "-"},
                    R"([{"name": "fine", "action": "deny"}, {"name": "bad", "action": "maybe"}])");
        QCOMPARE(refused.status, 2);
        VERIFY_HAS(box.run({"policy", "import", "--replace", "--dry-run", "-"}, "[]").out, "2 removed");
        COMPARE_TEXT(box.run({"policy", "export"}).out, before);
    }

    void aConstraintThatCanNeverHoldIsPointedOut()
    {
        const Sandbox box;
        const Finished imported =
            box.run({"policy", "import", "-"},
                    "name: p\raction: allow\rconstraints:\r  n: {operator: <, value: '5'}\r");
        QCOMPARE(imported.status, 0);
        VERIFY_HAS(imported.err, "The constraint n < \"5\" never holds");
    }

    void checkAnswersEveryLineAndRecordsNothing()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        const std::string denied =
            R"({"caller_tags": ["payments"], "target_tags": ["treasury"], "function": "pay", "input": {"amount": 50000}})"
            "\n";
        const Finished one = box.run({"check"}, denied);
        QCOMPARE(one.status, 1);
        COMPARE_TEXT(
            one.out,
            R"({"decision":"deny","matched":true,"policy":"Bounded payments","reason":"amount must be < 10000, was 50000","effects":[]})"
            "\n");

        const std::string huge = R"({"function": ")" + std::string(maxCallBytes, 'f') + "\"}\n";
        const Finished many = box.run({"check"}, "{\"function\": \"a\", \"function\": \"b\"}\n\n" + huge
                                                     + R"({"function": "f"})");
        QCOMPARE(many.status, 2);
        const std::vector<json::Value> answers = many.jsonLines();
        QCOMPARE(answers.size(), 3);
        QVERIFY(answers[0]["decision"].text() == "deny" && answers[1]["decision"].text() == "deny");
        VERIFY_HAS(answers[1]["reason"].text(), "32 MiB");
        QVERIFY(answers[2]["decision"].text() == "allow" && answers[2]["policy"].isNull()
                && !answers[2]["matched"].isTrue());
        QVERIFY(box.search().empty());
    }

    void checkAnswersBeforeTheNextLineArrives()
    {
        const Sandbox box;
        const auto process = box.start({"check"});
        process->write("{\"function\": \"f\"}\n");
        QVERIFY(process->waitForReadyRead());
        QCOMPARE(finish(*process).status, 0);
    }

    void searchIsLimitedButCountIsNot()
    {
        Sandbox box;
        std::string lines;
        for (int i = 0; i < 130; ++i)
            lines += callLine(i, "Bash", R"("input": {"command": "rm -rf export [x]"})");
        box.importCalls(lines);
        QCOMPARE(box.run({"audit", "search", "--json"}).jsonLines().size(), 100);
        COMPARE_TEXT(
            box.run({"audit", "search", "rm", "-rf", "export", "[x]", "--count", "--limit", "5"}).out,
            "130\n");
        COMPARE_TEXT(box.run({"audit", "search", "--json", "--limit", "1"}).jsonLines().at(0)["time"].text(),
                     "2026-03-01T00:02:09.000Z");
    }

    void controlCharactersNeverReachTheTerminal()
    {
        Sandbox box;
        box.importCalls(
            callLine(0, R"(a\u001b[2J)", R"("caller": "\u009b1m", "input": {"command": "x\u0007\u200f"})"));
        box.importPolicies(R"({"name": "\u001b]0;t", "action": "deny"})");
        const Finished all =
            box.shell("toolwarden audit search; toolwarden audit search --json; toolwarden audit export "
                      "--format csv; toolwarden policy list; toolwarden policy export; toolwarden exec true");
        for (const char *raw : {"\x1b", "\x07", "\xC2\x9B", "\xE2\x80\x8F"})
            VERIFY_LACKS(all.out + all.err, raw);
        VERIFY_HAS(all.out, "a\\x1b[2J");
    }

    void tailPrintsWhatMatchesAsItHappens()
    {
        Sandbox box;
        box.importCalls(callLine(0, "earlier", R"("exit_code": 4)"));
        const auto tail = box.start({"audit", "tail", "--json", "exit:4"});
        QVERIFY(tail->waitForReadyRead());
        VERIFY_HAS(tail->readAll().toStdString(), "earlier");
        box.shell("toolwarden exec true; toolwarden exec -- sh -c 'exit 4'");
        QVERIFY(tail->waitForReadyRead());
        QVERIFY(parsed(tail->readAll().toStdString())["input"]
                == parsed(R"({"command": ["sh", "-c", "exit 4"]})"));
        tail->terminate();
        finish(*tail);
    }
};

TW_SUITE(CommandLineTest);

} // namespace tw::test

#include "commandlinetest.moc"
