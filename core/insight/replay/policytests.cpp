#include "core/insight/replay/policytests.h"

#include "core/audit/entryformat.h"
#include "core/insight/recalledrow.h"
#include "core/insight/recordedcall.h"
#include "core/json/document.h"
#include "core/json/objectreader.h"
#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/platform/textreader.h"
#include "core/rules/localfacts.h"
#include "core/store/rules/rulestore.h"
#include "core/store/search/trail.h"

namespace tw {
namespace {

constexpr std::size_t maxTestFileBytes = std::size_t(64) << 20;

constexpr std::int64_t mostRepeats = 100'000;
constexpr std::size_t mostEarlierCallsSaved = 1000;

Result<PolicyTest::Earlier> earlierFromJson(const json::Value &object)
{
    PolicyTest::Earlier earlier;
    json::ObjectReader reader(object);
    const json::Value &call = reader.take("call");
    std::string ago = "0s";
    reader.read("status", earlier.status);
    reader.read("ago", ago);
    reader.read("times", earlier.times);
    TW_TRY(reader.finish());
    if (call.isNull())
        return invalidField("call", "is required");
    const std::optional<Milliseconds> age = parseAge(ago);
    if (!age)
        return invalidField("ago", quote(ago) + " is not an age such as 90s, 10m or 24h");
    if (earlier.times < 1 || earlier.times > mostRepeats)
        return invalidField("times", "must be from 1 to " + grouped(mostRepeats));
    earlier.ago = *age;
    TW_ASSIGN(earlier.call, callFromJson(call).within("call"));
    return earlier;
}

/// With its tags spelt out, a test also runs against a file of policies, which has no agents.
Result<PolicyTest> testOfRow(Store &store, const Decider &decider, const Entry &row)
{
    PolicyTest test{.name = std::string(trimmed(row.function + ' ' + shortened(summarize(row), 80))),
                    .call = decider.withResolvedTags(callOf(row))};
    if (!decider.counters().empty()) {
        TW_ASSIGN(RecalledRow recalled, RecalledRow::of(store, decider, row));
        TW_TRY(trailOf(store)->each(
            recalled.earlierRows(decider.counters(), mostEarlierCallsSaved), [&](const Entry &each) {
                test.before.push_back({decider.withResolvedTags(callOf(each)), each.status,
                                       std::chrono::floor<std::chrono::seconds>(row.time - each.time)});
                return Result<>();
            }));
    }
    if (test.before.empty())
        test.call.session.clear();
    return test;
}

json::Object jsonOfTest(const PolicyTest &test)
{
    json::Object object{
        {"name", test.name}, {"call", toJson(test.call)}, {"decision", nameOf(test.expected)}};
    json::Array before;
    for (const PolicyTest::Earlier &each : test.before)
        before.emplace_back(json::Object{{"call", toJson(each.call)},
                                         {"status", nameOf(each.status)},
                                         {"ago", std::to_string(each.ago / std::chrono::seconds(1)) + 's'}});
    if (!before.empty())
        object.push_back({"before", std::move(before)});
    return object;
}

Result<PolicyTest> testFromJson(const json::Value &object)
{
    PolicyTest test;
    json::ObjectReader reader(object);
    reader.read("name", test.name);
    const json::Value &call = reader.take("call");
    const json::Value &before = reader.take("before");
    reader.require("decision", test.expected);
    if (object.find("policy"))
        reader.read("policy", test.policy.emplace());
    TW_TRY(reader.finish());
    if (call.isNull())
        return invalidField("call", "is required");
    TW_ASSIGN(test.call, callFromJson(call).within("call"));
    if (!before.isNull() && !before.isArray())
        return invalidField("before",
                            R"(must be a list such as [{"call": {"function": "deploy"}, "ago": "5m"}])");
    for (const json::Value &item : before.items()) {
        const std::string place = "before, item " + std::to_string(test.before.size() + 1);
        TW_ASSIGN(PolicyTest::Earlier earlier, earlierFromJson(item).within(place));
        test.before.push_back(std::move(earlier));
    }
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

Decision PolicyTest::decideWith(const Decider &decider) const
{
    Facts facts = currentFacts();
    RecentCalls memory(decider.counters());
    memory.advanceTo(facts.time);
    std::int64_t row = 0;
    for (const Earlier &each : before) {
        const CountMarks marks = decider.prepare(each.call, facts).marks;
        for (std::int64_t i = 0;
             i < each.times && each.status != Status::Denied && each.status != Status::Waiting; ++i)
            memory.add({EntryId(++row), facts.time - each.ago,
                        std::array{StatusChange{facts.time - each.ago, nameOf(each.status)}}},
                       marks);
    }
    memory.advanceTo(facts.time);
    facts.memory = &memory;
    return decider.decide(call, facts);
}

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
    TW_TRY(trailOf(store)->each(calls, [&](const Entry &entry) -> Result<> {
        if (entry.kind != Kind::Call)
            return {};
        TW_ASSIGN(PolicyTest test, testOfRow(store, decider, entry));
        const Action today = test.decideWith(decider).action;
        test.expected = entry.decision.value_or(today);
        if (test.expected != today && hasHiddenValues(entry)
            && restsOnHiddenValue(decider, test.call, localFileSystem())) {
            ++saved.leftOut;
            return {};
        }
        ++saved.count;
        saved.failing += test.expected == today ? 0 : 1;
        return file.write(json::write(jsonOfTest(test)) + '\n');
    }));
    if (saved.count == 0)
        return fail(ErrorCode::NotFound, saved.leftOut == 0
                                             ? "there is no call to save as a test"
                                             : "a call that a redacted value decided cannot be a test");
    TW_TRY(file.commit());
    return saved;
}

} // namespace tw
