#include "tests/support/sandbox.h"

#include <toolwarden/toolwarden.h>

#include <thread>

namespace tw::test {
namespace {

std::string refusalFrom(const std::function<void()> &attempt)
{
    try {
        attempt();
    } catch (const toolwarden::ToolNotAllowedError &error) {
        return error.toolName() + ": " + error.what();
    }
    return "not refused";
}

} // namespace

class LibraryTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void builtInCallsAndNamespacesHaveNames()
    {
        toolwarden::Allowlist list({"shell", "crm/find", "read"}, toolwarden::OnDenied::ReturnFalse);
        const std::string allowed = R"({"type":"shell_call","action":{"commands":["ls"]}},)"
                                    R"({"type":"function_call","namespace":"crm","name":"find"},)"
                                    R"({"type":"function_call","namespace":"any","name":"read"})";
        COMPARE_TEXT(
            list.filterCalls('[' + allowed + R"(,{"type":"function_call","namespace":"hr","name":"find"},
            {"type":"apply_patch_call","operation":{}},{"type":"novel_call"}])"),
            '[' + allowed + ']');
        COMPARE_TEXT(joined(list.deniedNames(), " "), "hr/find apply_patch novel_call");
    }

    void anAllowlistThrowsOrReturnsFalse()
    {
        toolwarden::Allowlist throwing({"read"});
        QVERIFY(throwing.check("read") && !throwing.isAllowed("write"));
        QVERIFY(throwing.deniedNames().empty());
        COMPARE_TEXT(refusalFrom([&] { throwing.check("Read"); }),
                     "Read: Tool 'Read' is not in the allowed list");

        toolwarden::Allowlist quiet({}, toolwarden::OnDenied::ReturnFalse, "no {name}");
        QVERIFY(!quiet.check("b") && !quiet.check("a") && !quiet.check("b"));
        COMPARE_TEXT(joined(quiet.deniedNames(), " "), "b a");
        COMPARE_TEXT(refusalFrom([&] { quiet.require("a"); }), "a: no a");
        quiet.resetDenied();
        QVERIFY(quiet.deniedNames().empty());
    }

    void blocksAreCheckedAndFiltered()
    {
        toolwarden::Allowlist list({"read"});
        const std::string read = R"({"type": "tool_use", "name": "read"})";
        const std::string mixed = R"([{"type": "text"}, {"functionCall": {"name": "x"}}, )" + read
                                  + R"(, {"type": "function", "name": "read", "function": {"name": "y"}}])";
        QVERIFY(list.checkCalls('[' + read + ']'));
        VERIFY_HAS(refusalFrom([&] { list.checkCalls(mixed); }), "x: ");
        COMPARE_TEXT(list.filterCalls(mixed), '[' + read + ']');
        QVERIFY_THROWS_EXCEPTION(std::invalid_argument, list.filterCalls("{"));
    }

    void aGuardFollowsItsListAndHidesRefusedNames()
    {
        toolwarden::Allowlist list({"read"}, toolwarden::OnDenied::ReturnFalse);
        Strings seen;
        const auto call = toolwarden::guard(list, [&, owned = std::make_unique<int>(40)](
                                                      const std::string &name, std::unique_ptr<int> number) {
            seen.push_back(name);
            return *owned + *number;
        });
        QCOMPARE(call("read", std::make_unique<int>(2)), 42);
        list.remove("read");
        list.add("write");
        VERIFY_HAS(refusalFrom([&] { call("read", nullptr); }), "read: ");
        call("write", std::make_unique<int>(0));
        COMPARE_TEXT(joined(seen, " "), "read write");
    }

    void aStoreGuardRecordsResultsAndExceptions()
    {
        Sandbox box;
        box.importPolicies(treasuryPolicies);
        const auto store = toolwarden::StoreGuard("bot", box.folder().path())
                               .withCallerTags({"payments"})
                               .withTarget("bank", {"treasury"})
                               .withSession("s");
        QCOMPARE(store.run("pay", R"({"amount": 5})", [] { return 2.5; }), 2.5);
        store.run("note", "", [] {});
        QVERIFY_THROWS_EXCEPTION(std::logic_error, store.run("fail", "{}", []() -> int {
            throw std::logic_error("API_TOKEN=abc broke");
        }));
        VERIFY_HAS(
            refusalFrom([&] { store.run("pay", R"({"amount": 50000})", [] { qFatal("dispatched"); }); }),
            "amount must be < 10000");
        VERIFY_HAS(refusalFrom([&] {
                       store.run("pay", R"({"amount": 1, "amount": 50000})", [] { qFatal("dispatched"); });
                   }),
                   "duplicate key");

        QCOMPARE(box.search("source:library agent:bot target:bank session:s").size(), 5);
        COMPARE_TEXT(box.search("tool:pay status:ok").at(0).result->text, "2.5");
        QVERIFY(!box.search("tool:note status:ok").at(0).result);
        COMPARE_TEXT(*box.search("status:error").at(0).error, "API_TOKEN=[REDACTED] broke");
    }

    void guardsAreSafeAcrossThreads()
    {
        Sandbox box;
        toolwarden::Allowlist list({"read"}, toolwarden::OnDenied::ReturnFalse);
        const auto call =
            toolwarden::guard(toolwarden::StoreGuard("bot", box.folder().path()),
                              [](const char *, const std::string &arguments) { return arguments; });
        {
            std::vector<std::jthread> threads;
            threads.reserve(4);
            for (int t = 0; t < 4; ++t) {
                threads.emplace_back([&, name = std::to_string(t)] {
                    for (int i = 0; i < 25; ++i) {
                        list.add(name);
                        list.remove(name);
                        list.check(name);
                        call("work", name);
                    }
                });
            }
        }
        QCOMPARE(list.deniedNames().size(), 4);
        const std::vector<Entry> rows = box.search("status:ok");
        QCOMPARE(rows.size(), 100);
        QVERIFY(std::ranges::all_of(
            rows, [](const Entry &row) { return valueOf(row.result).text() == row.input->text; }));
    }

    void theManualsExampleBuildsAgainstTheInstalledPackage()
    {
        Sandbox box;
        const Finished built = box.shell(
            "set -e; cmake --install '" TOOLWARDEN_BINARY_DIR
            "' --prefix prefix; cp -r '" TOOLWARDEN_SOURCE_DIR "/examples/supervisor' source;"
            "cmake -S source -B out -G Ninja -DCMAKE_PREFIX_PATH=$PWD/prefix -DCMAKE_CXX_FLAGS='-Wall "
            "-Wextra -Werror " TOOLWARDEN_CXX_FLAGS "'; cmake --build out");
        QVERIFY2(built.status == 0, (built.out + built.err).c_str());
        VERIFY_HAS(box.read("prefix/share/systemd/user/toolwarden.service"),
                   "ExecStart=\"" + box.path("prefix/bin/toolwarden") + "\" serve");
        const Finished ran =
            box.shell("set -e; PATH=$PWD/prefix/bin:$PATH;"
                      "toolwarden allowlist create supervisors web_search read_file write_file; toolwarden "
                      "allowlist assign supervisors --agent supervisor;"
                      "toolwarden allowlist create workers web_search read_file; toolwarden allowlist assign "
                      "workers --tag worker; out/supervisor");
        COMPARE_TEXT(ran.err, "");
        COMPARE_TEXT(ran.out, "script refused: Tool 'exec_shell' is not in the allowed list\n"
                              "supervisor refused: Tool 'exec_shell' is not in the allowed list\n"
                              "worker refused: Tool 'write_file' is not in the allowed list\n"
                              "dispatched write_file {\"path\": \"report.md\"}\n");
        QCOMPARE(box.search("agent:worker-1 tool:write_file allowlist:workers status:denied").size(), 1);
        QCOMPARE(box.search("agent:supervisor tool:write_file report.md done status:ok").size(), 1);
    }
};

TW_SUITE(LibraryTest);

} // namespace tw::test

#include "librarytest.moc"
