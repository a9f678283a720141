#include "core/json/write.h"
#include "tests/support/testteam.h"

namespace tw::test {
namespace {

/// The attributes of each log record that a collector was sent.
std::vector<json::Value> attributesSentTo(const Peer &collector)
{
    std::vector<json::Value> all;
    for (const json::Value &request : collector.requests()) {
        const json::Value &scope = request["body"]["resourceLogs"].items()[0]["scopeLogs"].items()[0];
        for (const json::Value &record : scope["logRecords"].items()) {
            json::Object attributes;
            for (const json::Value &pair : record["attributes"].items())
                attributes.push_back({std::string(pair["key"].text()), pair["value"]["stringValue"]});
            all.emplace_back(std::move(attributes));
        }
    }
    return all;
}

} // namespace

class ForwardTest : public SuiteOnBothStores {
    Q_OBJECT

private Q_SLOTS:
    void eachRowGoesAtLeastOnceUnderOneId()
    {
        TestHub hub(newDatabase());
        const Sandbox laptop;
        hub.join(laptop, "ada");
        hookAnswer(laptop, "ls apricot");
        outputOf(laptop, {"team", "sync"});
        const Peer collector(hub.box);
        const Strings forward{"audit", "forward", "--once", "--otlp", collector.url() + "/once_400"};
        VERIFY_HAS(hub.box.run(forward).err, "answered 400: not now");
        outputOf(hub.box, forward);
        COMPARE_TEXT(outputOf(hub.box, forward), "Sent 0 rows.");

        const std::vector<json::Value> sent = attributesSentTo(collector);
        QCOMPARE(sent.size(), 2 * hub.count("kind:*"));
        COMPARE_TEXT(sent[0]["log.record.uid"].text(), sent[sent.size() / 2]["log.record.uid"].text());
        const auto call = std::ranges::find_if(
            sent, [](const json::Value &each) { return each["gen_ai.operation.name"] == "execute_tool"; });
        QVERIFY(call != sent.end());
        QVERIFY((*call)["gen_ai.tool.name"] == "Bash" && (*call)["toolwarden.machine"] == "ada");
        VERIFY_HAS((*call)["gen_ai.tool.call.arguments"].text(), "apricot");
    }

    void theBodiesSurviveTheOfficialSchemaUnchanged()
    {
        Sandbox box;
        box.importPolicies(noRemovals);
        hookAnswer(box, "rm apricot");
        box.importCalls(
            callLine(0, "pay", R"("status": "error", "error": "no", "exit_code": 3, "duration_ms": 5)"));
        const Peer collector(box);
        outputOf(box, {"audit", "forward", "--once", "--otlp", collector.url() + "/once_503"});
        QCOMPARE(collector.requests().size(), 2);
        // Encoding drops any field that the schema lacks, and converts any value of another type.
        box.write("check.cjs", R"js(
            const root = require(process.argv[2] + "/@opentelemetry/otlp-transformer/build/src/generated/root.js");
            const Request = root.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
            const body = JSON.parse(process.argv[3]);
            const bytes = Request.encode(Request.fromObject(body)).finish();
            require("node:assert").deepStrictEqual(Request.toObject(Request.decode(bytes), {longs: String, arrays: false}),
                JSON.parse(process.argv[3], (key, value) => value?.length === 0 && key === "values" ? undefined : value));)js");
        const Finished checked = finish(*box.startProgram(
            "node", {"check.cjs", TOOLWARDEN_NODE_MODULES, json::write(collector.requests()[0]["body"])}));
        QVERIFY2(checked.status == 0, checked.err.c_str());

        outputOf(box, {"audit", "forward", "--once", "--no-content", "--otlp", collector.url()});
        VERIFY_HAS(json::write(collector.requests().back()), "no-removals");
        VERIFY_LACKS(json::write(collector.requests().back()), "apricot");
    }
};

TW_SUITE(ForwardTest);

} // namespace tw::test

#include "forwardtest.moc"
