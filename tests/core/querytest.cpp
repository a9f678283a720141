#include "core/audit/query.h"
#include "core/audit/entryformat.h"
#include "tests/support/sandbox.h"

namespace tw::test {

class QueryTest : public Suite {
    Q_OBJECT

    std::string found(const std::string &query)
    {
        Strings names;
        for (const Entry &entry : m_box.search(query))
            names.push_back(entry.function);
        return joined(names, " ");
    }

    Sandbox m_box;

private Q_SLOTS:
    void initTestCase()
    {
        m_box.importCalls(
            callLine(
                1, "Bash",
                R"("input": {"command": "rm -rf \"C:\\Temp\"\nnext"}, "exit_code": 2, "caller": "claude", "duration_ms": 2500, )"
                R"("cwd": "/srv/Shop/api", "target_tags": ["shell"], "call_id": "toolu_1")")
            + callLine(
                90'000, "Fetch",
                R"("input": {"url": "https://example.com/a"}, "result": "ÜBER 100% STRASSE (void) (int x) f", "skill": "my skill")")
            + callLine(
                3, "Read",
                R"("input": {"path": "a/.env"}, "error": "-rf rm", "caller": "codex", "duration_ms": 20, )"
                R"("cwd": "/srv/shop2", "caller_tags": ["ci", "Night Shift"], "answered_by": "root")"));
        m_box.importPolicies(R"({"name": "rm", "action": "deny"})");
    }

    void wordsAreSubstringsAndAllRequired()
    {
        COMPARE_TEXT(found(""), "Fetch Read Bash");
        COMPARE_TEXT(found("RM -rf"), "Read Bash");
        COMPARE_TEXT(found("\"rm -rf\""), "Bash");
        COMPARE_TEXT(found("über"), "Fetch");
        COMPARE_TEXT(found("https://example.com"), "Fetch");
        COMPARE_TEXT(found("%"), "Fetch");
        COMPARE_TEXT(found("_"), "");
    }

    void textIsMatchedAsItReadsNotAsJsonEscapesIt()
    {
        COMPARE_TEXT(found(R"(c:\temp)"), "Bash");
        COMPARE_TEXT(found(R"("-rf ""C:")"), "Bash");
        COMPARE_TEXT(found("nnext"), "");
    }

    void orBindsTighterThanTheSpace()
    {
        COMPARE_TEXT(found("rm tool:read OR tool:fetch"), "Read");
        COMPARE_TEXT(found("NOT rm OR agent:claude"), "Fetch Bash");
        COMPARE_TEXT(found("NOT agent:claude"), "Fetch Read");
        COMPARE_TEXT(found("or"), "");
    }

    void parenthesesGroup()
    {
        COMPARE_TEXT(found("(tool:read OR tool:fetch) rm"), "Read");
        COMPARE_TEXT(found(R"(("rm -rf" exit:2) OR (über skill:"my skill"))"), "Fetch Bash");
        COMPARE_TEXT(found("NOT (rm agent:claude)"), "Fetch Read");
        COMPARE_TEXT(found("NOT (über OR (rm NOT exit:2))"), "Bash");
        COMPARE_TEXT(found("( tool:read ) (agent:codex)"), "Read");
        VERIFY_HAS(errorOf(parseQuery("(a OR) b")), "OR needs a term after it");
        VERIFY_HAS(errorOf(parseQuery("a OR ( )")), "a group is empty");
        VERIFY_HAS(errorOf(parseQuery("(a b c) OR (d e f) OR (g h i) OR (j k l)")), "at most 100 terms");
        const Timestamp moment = fromMilliseconds(0);
        VERIFY_HAS(withTimeRange("(since:1d a) OR ( b ) since:2d", moment, moment),
                   "(since:1d a) OR ( b ) since:1970");
    }

    void parenthesesInCodeStayText()
    {
        COMPARE_TEXT(found("f (int x)"), "Fetch");
        COMPARE_TEXT(found("(rm -rf)"), "");
        COMPARE_TEXT(found("(void) OR (rm)"), "Fetch");
        COMPARE_TEXT(found("((void) OR tool:read)"), "Fetch Read");
    }

    void aSlipGetsAHintAndIsStillSearched()
    {
        const Finished search = m_box.run({"audit", "search", "--count", "staus:error"});
        COMPARE_TEXT(search.out, "0\n");
        VERIFY_HAS(search.err, R"(did you mean "status:error"?)");
        VERIFY_HAS(must(parseQuery("(a OR b")).hint, "not closed");
        for (const char *plain :
             {R"("staus:error")", "https://a.example", "std::sort", "error: x", "f (int x)"})
            COMPARE_TEXT(must(parseQuery(plain)).hint, "");
    }

    void rowsAreFoundByProjectTagIdCallAndAnswerer()
    {
        COMPARE_TEXT(found("project:shop"), "Bash");
        COMPARE_TEXT(found("project:/srv"), "Read Bash");
        COMPARE_TEXT(found("project:shop*"), "Read Bash");
        COMPARE_TEXT(found(R"(tag:shell OR tag:"night shift")"), "Read Bash");
        COMPARE_TEXT(found("NOT tag:c*"), "Fetch Bash");
        COMPARE_TEXT(found("call:toolu_1"), "Bash");
        COMPARE_TEXT(found("by:root"), "Read");
        const std::string id = "id:" + std::to_string(number(m_box.search("by:root").at(0).id));
        COMPARE_TEXT(found(id), "Read");
        COMPARE_TEXT(found("NOT " + id), "Fetch Bash");
        m_box.run({"audit", "index"});
        COMPARE_TEXT(found(id + " .env tag:ci"), "Read");
    }

    void fieldsMatchWholeValues()
    {
        COMPARE_TEXT(found("tool:bas"), "");
        COMPARE_TEXT(found("agent:c*"), "Read Bash");
        COMPARE_TEXT(found("agent:\"c*\""), "");
        COMPARE_TEXT(found("skill:\"My Skill\""), "Fetch");
        COMPARE_TEXT(found("exit:2 status:error"), "Bash");
        COMPARE_TEXT(found("NOT exit:*"), "Fetch Read");
        COMPARE_TEXT(found("duration:>2s"), "Bash");
        COMPARE_TEXT(found("duration:<=20ms"), "Read");
        COMPARE_TEXT(found("kind:admin rm"), "policy.add");
        COMPARE_TEXT(found("NOT kind:call"), "policy.add");
    }

    void datesAreLocalAndUntilIncludesItsDay()
    {
        COMPARE_TEXT(found("until:2026-03-01"), "Read Bash");
        COMPARE_TEXT(found("since:2026-03-02"), "Fetch");
        COMPARE_TEXT(found("since:2026-03-01T00:00:03Z until:2026-03-01T05:30:03"), "Read");
        const Timestamp reference = fromMilliseconds(1'000'000'000);
        QCOMPARE(must(parseQuery("since:15m", reference)).clauses.at(0).at(0).bound, 1'000'000'000 - 900'000);
        COMPARE_TEXT(withTimeRange("a since:1d \"since:x\"", reference, reference),
                     "a \"since:x\" since:1970-01-12T13:46:40.000Z until:1970-01-12T13:46:40.000Z");
    }

    void mistakesAreNamed()
    {
        VERIFY_HAS(errorOf(parseQuery("status:failed")), "status: \"failed\" is not one of ok, error");
        VERIFY_HAS(errorOf(parseQuery("since:yesterday")), "is not an age");
        VERIFY_HAS(errorOf(parseQuery("exit:x")), "is not a number");
        VERIFY_HAS(errorOf(parseQuery("tool:")), "a value must follow");
        VERIFY_HAS(errorOf(parseQuery("\"open")), "no closing quote");
        VERIFY_HAS(errorOf(parseQuery("a OR")), "OR needs a term after it");
        VERIFY_HAS(errorOf(parseQuery("OR a")), "OR needs a term before it");
        VERIFY_HAS(errorOf(parseQuery("duration:5")), "is not a comparison");
    }

    void aSummaryIsTheCommandThePathOrThePairs()
    {
        const auto summary = [](const char *input) {
            return summarize({.cwd = "/srv/app", .input = JsonText{input}});
        };
        COMPARE_TEXT(summary(R"({"command": ["sh", "-c", "it's"]})"), R"(sh -c 'it'\''s')");
        COMPARE_TEXT(summary(R"({"file_path": "/srv/app/a.c"})"), "a.c");
        COMPARE_TEXT(summary(R"({"filePath": "/srv/app/a.c"})"), "a.c");
        COMPARE_TEXT(summary(R"({"file_path": "/srv/app2/a.c"})"), "/srv/app2/a.c");
        COMPARE_TEXT(summary(R"({"n": 1, "to": "x"})"), "n=1  to=x");
    }

    void aRowMatchesTheTermsMadeFromIt()
    {
        for (const Entry &entry : m_box.search())
            COMPARE_TEXT(found(argumentTerms(valueOf(entry.input)) + ' '
                               + fieldTerm(queryField("tool"), entry.function)),
                         entry.function);
    }
};

TW_SUITE(QueryTest);

} // namespace tw::test

#include "querytest.moc"
