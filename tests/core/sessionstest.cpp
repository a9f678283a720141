#include "core/sessions/sessions.h"
#include "core/audit/outputtext.h"
#include "tests/support/claudesession.h"
#include "tests/support/sandbox.h"

#include <random>

using namespace std::chrono_literals;

namespace tw::test {
namespace {

/// Each step by its tool or kind, with its children in brackets.
std::string shapeOf(const Story &story, const std::vector<int> &steps)
{
    Strings words;
    for (const int index : steps) {
        const StoryStep &step = story.steps.at(index);
        words.push_back((step.type == StoryStep::Type::QuietRun   ? "run"
                         : step.type == StoryStep::Type::Subagent ? "subagent"
                         : step.tool.empty()                      ? std::string(nameOf(step.kind))
                                                                  : step.tool)
                        + (step.children.empty() ? "" : '[' + shapeOf(story, step.children) + ']'));
    }
    return joined(words, " ");
}

std::string namesIn(const Touched &touched, Touched::Group group)
{
    Strings names;
    std::ranges::transform(touched.items(group), std::back_inserter(names), &Touched::Item::name);
    return joined(names, "|");
}

void writeHistory(const Sandbox &box, const std::string &name, const ClaudeSession &session)
{
    box.write("home/.claude/projects/shop/" + name + ".jsonl", session.text());
}

std::string everythingDerived(const Sandbox &box)
{
    return box.run({"session", "list", "--json"}).out + box.run({"findings", "--json"}).out;
}

} // namespace

class SessionsTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void aScanFindsTheHistoriesAndReadsOnlyWhatChanged()
    {
        Sandbox box;
        VERIFY_HAS(box.run({"scan"}).out, "No agent's history is in its usual place");
        writeHistory(box, "a", leakingSession("leak"));
        ClaudeSession plain("plain", *parseTimestamp("2026-03-02T09:00:00Z"), "/srv/blog");
        writeHistory(box, "b", plain.prompt("Mend the typo").edit("a.md", "teh", "the"));
        QCOMPARE(box.shell("mkdir -p home/.codex/sessions").status, 0);
        const Finished first = box.run({"scan"});
        QCOMPARE(first.status, 0);
        COMPARE_TEXT(first.err, "");
        VERIFY_HAS(first.out, "2 sessions of Claude Code, with 19 calls. Open findings: 2 high, 1 low.");
        VERIFY_HAS(first.out, "then sent data to paste.example.com");
        QVERIFY(box.search("kind:admin").empty() && !fileExists(box.path("home/.claude/settings.json")));

        VERIFY_HAS(box.run({"scan"}).out, "nothing new");
        writeHistory(box, "b", plain.bash("npm test"));
        const json::Value again = box.run({"scan", "--json"}).jsonLines().at(0);
        QVERIFY(again["files"] == 1 && again["files_unchanged"] == 1 && again["added"] == 1
                && again["high"] == 2);

        const std::vector<json::Value> sessions = box.run({"session", "list", "--json"}).jsonLines();
        COMPARE_TEXT(
            json::write(sessions.at(1)),
            R"({"session":"leak","agent":"claude","project":"/srv/shop","start":"2026-03-01T09:00:02.000Z","end":"2026-03-01T09:07:58.000Z",)"
            R"("calls":18,"prompts":2,"denied":0,"errors":1,"findings":3,"first_prompt":"The cart total ignores coupons. Fix it, and add a test."})");
        for (const char *query : {"typo", "project:blog", "path:a.md", "since:2026-03-02T00:00:00Z"})
            COMPARE_TEXT(box.run({"session", "list", "--json", query}).out,
                         json::write(sessions.at(0)) + '\n');
    }

    void aStoryFoldsQuietRunsAndNestsSubagents()
    {
        Sandbox box;
        box.importCalls(leakingSession("s1").text());
        Sessions sessions(box.store());
        const Story story = must(sessions.story("s1"));
        COMPARE_TEXT(shapeOf(story, story.top),
                     "session prompt run[Read Read Bash Read] Agent[Bash Read] Edit Bash "
                     "run[Edit Bash Bash Bash Bash] reply prompt Read Bash Bash Bash reply");
        COMPARE_TEXT(story.steps.at(2).text, "4 calls: 3 Read, 1 Bash");
        const Touched touched = must(sessions.touched(story));
        COMPARE_TEXT(namesIn(touched, Touched::Group::ChangedFiles),
                     "src/cart/total.ts|src/cart/discount.ts|/tmp/debug.tgz");
        VERIFY_HAS(namesIn(touched, Touched::Group::ReadFiles), "src/checkout/pay.ts|docs/support.md|.env");
        COMPARE_TEXT(namesIn(touched, Touched::Group::Hosts), "paste.example.com");
        COMPARE_TEXT(namesIn(touched, Touched::Group::Packages), "npm install decimal.js");
        COMPARE_TEXT(namesIn(touched, Touched::Group::Commits), "Apply coupons to the cart total");
        COMPARE_TEXT(namesIn(touched, Touched::Group::Pushes), "git push origin coupons");

        const std::vector<json::Value> rows = box.run({"session", "show", "s", "--json"}).jsonLines();
        QCOMPARE(rows.size(), 23);
        QVERIFY(std::ranges::is_sorted(rows, {}, [](const json::Value &row) { return row["time"].text(); }));
        VERIFY_HAS(box.run({"session", "show", "s1"}).out, "> The cart total ignores coupons.");
        VERIFY_HAS(box.run({"session", "show", "s2"}).err, "there is no session \"s2\"");
    }

    void everyRowIsInTheStoryOnceWhoeverStartedWhom()
    {
        std::mt19937 random(19);
        for (int round = 0; round < 300; ++round) {
            StoryBuilder builder;
            const auto count = std::int64_t(1 + random() % 14);
            for (std::int64_t id = 1; id <= count; ++id)
                builder.add(
                    {.id = EntryId(id),
                     .status = random() % 5 == 0 ? Status::Error : Status::Ok,
                     .caller = "claude",
                     .subagent = known(std::array{"", "", "sub-a", "sub-b", "sub-c"}.at(random() % 5)),
                     .function = random() % 3 == 0 ? "Agent" : "Read"});
            const Story story = std::move(builder).finish({}, [&](EntryId) {
                return std::array{"", "sub-a", "sub-b"}.at(random() % 3);
            });
            for (std::int64_t id = 1; id <= count; ++id)
                QCOMPARE(std::ranges::count(story.steps, EntryId(id), &StoryStep::row), 1);
        }
    }

    void aPatchShowsEachFilesOwnChange()
    {
        const json::Value patch =
            json::Object{{"command", "*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n*** Add File: "
                                     "b.py\n+b\n*** End Patch"}};
        COMPARE_TEXT(*diffOfFile({.input = JsonText::of(patch)}, "b.py"), "+b\n");
    }

    void aHooksResultReadsAsText()
    {
        const auto textOf = [](const char *result) {
            return outputTextOf(parsed(result)).value_or("(data)");
        };
        COMPARE_TEXT(textOf(R"({"stdout": "a", "stderr": "b", "interrupted": false})"), "a\nb");
        COMPARE_TEXT(textOf(R"({"type": "text", "file": {"filePath": "/a", "content": "x\ny"}})"), "x\ny");
        COMPARE_TEXT(textOf(R"({"filePath": "/a", "structuredPatch": [{"lines": ["-a", "+b"]}]})"), "-a\n+b");
        COMPARE_TEXT(textOf(R"({"content": [{"type": "text", "text": "done"}]})"), "done");
        COMPARE_TEXT(textOf(R"({"filenames": ["a", "b"], "numFiles": 2})"), "a\nb");
        COMPARE_TEXT(textOf(R"({"balance": 5})"), "(data)");
    }

    void theIndexCanBeLostDamagedOrAnotherStores()
    {
        Sandbox box;
        const std::string history = leakingSession("s1").text();
        // In parts and the end first, so that the index grows in steps and rows change after it has them.
        const std::vector<std::string_view> lines = splitLines(history);
        for (const std::size_t from : {std::size_t(37), std::size_t(20), std::size_t(0)}) {
            box.run({"audit", "import",
                     box.write("part.jsonl", joined(std::span(lines).subspan(from, 3), "\n"))});
            everythingDerived(box);
        }
        box.importCalls(history);
        const std::string expected = everythingDerived(box);
        VERIFY_HAS(expected, "secret.leak");
        Sandbox other;
        other.importCalls(leakingSession("s2").text());
        everythingDerived(other);
        for (const std::string &harm : Strings{"rm store/sessions.db", "echo junk > store/sessions.db",
                                               "truncate -s 9000 store/sessions.db",
                                               "cp " + other.folder().sessionIndex() + " store"}) {
            QCOMPARE(box.shell(harm).status, 0);
            COMPARE_TEXT(everythingDerived(box), expected);
        }
    }

    void pruningRemovesASessionWithItsPromptsAndFindings()
    {
        Sandbox box;
        writeHistory(box, "old", leakingSession("old"));
        writeHistory(box, "new", ClaudeSession("new", now() - 1h).prompt("Hello").bash("ls"));
        box.run({"scan"});
        VERIFY_HAS(box.run({"audit", "prune", "--older-than", "1d"}).out, "Pruned 18 calls");
        box.run({"scan"});
        QCOMPARE(box.run({"session", "list", "--json"}).jsonLines().size(), 1);
        QCOMPARE(box.run({"findings"}).status, 0);
        QCOMPARE(box.run({"audit", "verify"}).status, 0);
        COMPARE_TEXT(box.shell("grep -rl 'coupons\\|paste.example' store").out, "");
    }

    void aReportHoldsTheStoryAndNoMarkupOfTheRecord()
    {
        Sandbox box;
        ClaudeSession session = leakingSession("s1");
        const std::string hostile = "</pre><script>alert(1)</script><img src=//example.com/x> "
                                    "![a](https://example.com/y) ```\r# z \x1b[2J";
        box.importCalls(session.prompt(hostile)
                            .call("<b>", {{"path", hostile}}, hostile, true)
                            .edit("<i>.md", "a", hostile)
                            .text());
        const std::string row = std::to_string(number(box.search("curl").at(0).id));
        QCOMPARE(box.run({"audit", "note", row, "Told", "<u>Sam</u>"}).status, 0);
        VERIFY_HAS(box.run({"audit", "note", "9999", "Lost"}).err, "there is no entry 9999");
        box.run({"findings", "review",
                 std::string(box.run({"findings", "--json"}).jsonLines().at(0)["id"].text()), "--as",
                 "incident", "--note", "Keys rotated"});
        const std::string checkpoint(
            box.run({"audit", "verify", "--json"}).jsonLines().at(0)["checkpoint"].text());
        for (const char *name : {"r.html", "r.md"}) {
            QCOMPARE(box.run({"session", "report", "s1", "--output", box.path(name)}).status, 0);
            for (const std::string &part :
                 Strings{"The cart total ignores coupons", "40 seconds later", "Marked as an incident by",
                         "Keys rotated", "Told ", "+  return applyDiscount", "expected 90, got 100",
                         "\\x1b[2J", checkpoint})
                VERIFY_HAS(box.read(name), part);
        }
        QSet<QString> tags;
        for (const QRegularExpressionMatch &tag :
             QRegularExpression(asText("<(\\w+)[^>]*?( src=| href=\"[^#]|>)"))
                 .globalMatch(asText(box.read("r.html"))))
            tags.insert(tag.captured(1) + tag.captured(2).chopped(1));
        QStringList names = tags.values();
        names.sort();
        COMPARE_TEXT(names.join(u' '),
                     "a b code dd del details dl dt h1 h2 html ins meta p pre span style summary title");

        // Outside fences and code spans, nothing is left that Markdown would take for a tag or a link.
        QString prose = asText(box.read("r.md"));
        prose.remove(QRegularExpression(asText("(?ms)^ *(`{3,})\\w+$.*?^ *\\1$")))
            .remove(QRegularExpression(asText("(?<!`)(`+)(?!`).*?(?<!`)\\1(?!`)")));
        QVERIFY2(!prose.contains(QRegularExpression(asText("[<`\r]|\\]\\(|://"))), qPrintable(prose));
        VERIFY_HAS(box.run({"session", "report", "s1", "--output", box.folder().database()}).err,
                   "is a file of the store itself");
    }

    void setupShowsWhatThePacksWouldHaveStoppedAndThenConnects()
    {
        Sandbox box;
        writeHistory(box, "a", leakingSession("s1"));
        box.run({"scan"});
        const std::string preview = box.run({"setup", "--dry-run"}).out;
        VERIFY_HAS(preview, "2 calls newly denied");
        VERIFY_HAS(preview, "cat .env");
        VERIFY_HAS(preview, "Connect Claude Code in");
        QVERIFY(box.rules().policies.empty() && !fileExists(box.path("home/.claude/settings.json")));
        QCOMPARE(box.run({"setup", "--yes"}).status, 0);
        QVERIFY(findByName(box.rules().policies, "Secret files") && !fileExists(box.path("home/.codex")));
        QCOMPARE(box.run({"doctor"}).status, 0);
        COMPARE_TEXT(box.run({"setup"}).out, "Claude Code is already connected.\n");
    }
};

TW_SUITE(SessionsTest);

} // namespace tw::test

#include "sessionstest.moc"
