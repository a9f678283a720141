#include "core/insight/replay/policytests.h"

#include "core/audit/entryformat.h"
#include "core/insight/recordedcall.h"
#include "core/json/document.h"
#include "core/json/objectreader.h"
#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/platform/textreader.h"
#include "core/rules/localfacts.h"
#include "core/store/rules/rulestore.h"
#include "core/store/search/auditsearch.h"

namespace tw {
namespace {

constexpr std::size_t maxTestFileBytes = std::size_t(64) << 20;

Result<PolicyTest> testFromJson(const json::Value &object)
{
    PolicyTest test;
    json::ObjectReader reader(object);
    reader.read("name", test.name);
    const json::Value &call = reader.take("call");
    reader.require("decision", test.expected);
    if (object.find("policy"))
        reader.read("policy", test.policy.emplace());
    TW_TRY(reader.finish());
    if (call.isNull())
        return invalidField("call", "is required");
    TW_ASSIGN(test.call, callFromJson(call).within("call"));
    return test;
}

Result<std::vector<PolicyTest>> parsePolicyTests(const std::string &text)
{
    TW_ASSIGN(const json::Value document, json::parseDocument(text));
    const json::Value &list = document.find("tests") ? document["tests"] : document;
    std::vector<PolicyTest> tests;
    for (const json::Value &item : list.isArray() ? std::span(list.items()) : std::span(&list, 1)) {
        const std::string place = "test " + std::to_string(tests.size() + 1);
        TW_ASSIGN(PolicyTest test, testFromJson(item).within(place));
        test.name = test.name.empty() ? place : test.name;
        tests.push_back(std::move(test));
    }
    // In CI, a file that tests nothing must not pass.
    if (tests.empty())
        return invalid("there are no tests in it");
    return tests;
}

std::string describeAnswer(Action action, const std::optional<std::optional<std::string>> &policy)
{
    return std::string(nameOf(action))
           + (!policy   ? ""
              : *policy ? " by " + quote(**policy)
                        : " by no policy");
}

} // namespace

bool PolicyTest::passes(const Decision &decision) const
{
    return decision.action == expected && (!policy || *policy == decision.policy);
}

std::string PolicyTest::describeFailure(const Decision &decision) const
{
    return "expected " + describeAnswer(expected, policy) + ", got "
           + describeAnswer(decision.action,
                            decision.policy ? std::make_optional(decision.policy) : std::nullopt)
           + ": " + decision.reason;
}

Result<std::vector<PolicyTest>> readPolicyTests(const std::string &path)
{
    TW_ASSIGN(const std::string text, readTextFile(path, maxTestFileBytes));
    return parsePolicyTests(text).within(path == "-" ? "standard input" : path);
}

std::string SavedTests::describe(const std::string &path) const
{
    return "Saved " + counted(count, "test") + " to " + path
           + (failing == 0 ? "." : "; " + counted(failing, "fails", "fail") + " under today's rules.")
           + (leftOut == 0 ? ""
                           : " Left out " + counted(leftOut, "call") + " that a redacted value decided.");
}

Result<SavedTests> saveAsPolicyTests(Store &store, std::span<const EntryId> calls, const std::string &path)
{
    TW_TRY(store.folder().checkExportTarget(path));
    TW_ASSIGN(Rules rules, RuleStore(store).load());
    const Decider decider = deciderForHistory(std::move(rules));
    TW_ASSIGN(OutputFile file, OutputFile::open(path));
    SavedTests saved;
    TW_TRY(AuditSearch(store).each(calls, [&](const Entry &entry) -> Result<> {
        if (entry.kind != Kind::Call)
            return {};
        // With its tags spelt out, the test also runs against a file of policies, which has no agents.
        Call call = decider.withResolvedTags(callOf(entry));
        call.session.clear();
        const Action today = decider.decide(call, currentFacts()).action;
        const Action expected = entry.decision.value_or(today);
        if (expected != today && hasHiddenValues(entry) && restsOnHiddenValue(decider, call)) {
            ++saved.leftOut;
            return {};
        }
        ++saved.count;
        saved.failing += expected == today ? 0 : 1;
        return file.write(json::write(json::Object{
                              {"name", trimmed(entry.function + ' ' + shortened(summarize(entry), 80))},
                              {"call", toJson(call)},
                              {"decision", nameOf(expected)}})
                          + '\n');
    }));
    if (saved.count == 0)
        return fail(ErrorCode::NotFound, saved.leftOut == 0
                                             ? "there is no call to save as a test"
                                             : "a call that a redacted value decided cannot be a test");
    TW_TRY(file.commit());
    return saved;
}

} // namespace tw
