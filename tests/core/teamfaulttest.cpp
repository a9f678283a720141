#include "core/http/post.h"
#include "core/json/write.h"
#include "core/store/sql/database.h"
#include "core/team/member.h"
#include "tests/support/testteam.h"

#include <QTcpServer>

#include <csignal>

namespace tw::test {
namespace {

void importManyCalls(Sandbox &laptop, int count)
{
    std::string lines;
    for (int i = 0; i < count; ++i)
        lines += callLine(i, "step", R"("input": {"n": )" + std::to_string(i) + '}');
    laptop.importCalls(lines);
}

using Edit = std::function<json::Value(const json::Value &)>;

/// Syncs with the real hub, through something that changes what passes.
Result<team::SyncReport> syncThrough(Sandbox &laptop, const Edit &request,
                                     const Edit &reply = std::identity())
{
    return team::sync(laptop.store(), [&](team::Request sent) -> Result<team::Reply> {
        sent.body = json::write(request(parsed(sent.body)));
        TW_ASSIGN(team::Reply answer, http::post(sent));
        answer.body = json::write(reply(parsed(answer.body)));
        return answer;
    });
}

Headers asMachine(Sandbox &laptop)
{
    return {{"X-API-Key", must(MembershipStore(laptop.store()).membership())->key}};
}

} // namespace

class TeamFaultTest : public SuiteOnBothStores {
    Q_OBJECT

private Q_SLOTS:
    void killingAnySideMidBatchLosesAndDoublesNothing()
    {
        constexpr int calls = 6000;
        const std::string database = newDatabase();
        TestHub hub(database);
        Sandbox laptop;
        hub.join(laptop, "ada");
        importManyCalls(laptop, calls);
        const auto sent = [&] { return must(MembershipStore(laptop.store()).shipping()).sent; };
        const auto interrupt = [&](const std::function<void(QProcess &)> &strike) {
            const RecordNumber before = sent();
            const auto sync = laptop.start({"team", "sync"});
            QVERIFY(QTest::qWaitFor([&] { return sent() > before; }, 60'000));
            strike(*sync);
            finish(*sync);
        };
        interrupt([](QProcess &sync) { sync.kill(); });
        interrupt([&](QProcess &) { hub.kill(); });
        COMPARE_TEXT(hookAnswer(laptop, "ls"), "allow");
        QCOMPARE(laptop.run({"team", "sync"}).status, 2);
        VERIFY_HAS(outputOf(laptop, {"team", "status"}), "not yet sent");
        hub.restart();
        if (!database.empty()) {
            interrupt([&](QProcess &) { postgres().crash(); });
            VERIFY_HAS(laptop.run({"team", "sync"}).err, "the hub answered 50");
            postgres().start();
        }
        outputOf(laptop, {"team", "sync"});
        QCOMPARE(hub.count("machine:ada"), calls + 1);
        COMPARE_TEXT(hub.machine("ada")["chain"].text(), "sound");
    }

    void aHubThatHasGoneSilentHoldsNoDecisionUp()
    {
        TestHub hub(newDatabase());
        hub.box.importPolicies(noRemovals);
        hub.publish();
        const Sandbox laptop;
        hub.join(laptop, "ada");
        const auto process = pid_t(hub.served().process().processId());
        QCOMPARE(::kill(process, SIGSTOP), 0);
        const auto sync = laptop.start({"team", "sync"});
        const bool wasWaiting = !sync->waitForFinished(300);
        const std::string answer = hookAnswer(laptop, "rm x");
        QCOMPARE(::kill(process, SIGCONT), 0);
        QCOMPARE(finish(*sync).status, 0);
        QVERIFY(wasWaiting);
        VERIFY_HAS(answer, "team baseline 1");
        outputOf(laptop, {"team", "sync"});
        QCOMPARE(hub.count("machine:ada"), 1);
    }

    void aConnectionThatNeverOpensIsNamed()
    {
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        const WebAddress address =
            must(team::parseHubAddress("https://127.0.0.1:" + std::to_string(silent.serverPort())));
        VERIFY_HAS(http::post({.address = address, .timeout = Milliseconds(200)}).error().message,
                   "no answer within 200");
    }

    void batchesThatComeTwiceOrOutOfOrderChangeNothing()
    {
        TestHub hub(newDatabase());
        Sandbox laptop;
        hub.join(laptop, "ada");
        importManyCalls(laptop, 1200);
        Strings batches;
        must(syncThrough(laptop, [&](const json::Value &request) {
            batches.push_back(json::write(request));
            // The laptop then sends it a second time, as if the answer to the first was lost.
            hub.served().post("team/sync", batches.back(), asMachine(laptop));
            return request;
        }));
        std::ranges::reverse(batches);
        for (const std::string &batch : std::span(batches).subspan(1))
            VERIFY_HAS(hub.served().post("team/sync", batch, asMachine(laptop)).body, "the hub is at record");
        QCOMPARE(hub.count("machine:ada"), 1200);
        COMPARE_TEXT(hub.machine("ada")["chain"].text(), "sound");
    }

    void aChainThatWasCutForkedOrEditedIsFlaggedAndNoRowIsLost_data()
    {
        QTest::addColumn<int>("callsAfterRestoring");
        QTest::addColumn<QString>("fault");
        QTest::newRow("cut") << 1 << "was cut";
        QTest::newRow("forked") << 4 << "forked";
        QTest::newRow("edited") << 0 << "was edited";
    }

    void aChainThatWasCutForkedOrEditedIsFlaggedAndNoRowIsLost()
    {
        QFETCH(int, callsAfterRestoring);
        QFETCH(QString, fault);
        TestHub hub(newDatabase());
        Sandbox laptop;
        hub.join(laptop, "ada");
        hookAnswer(laptop, "ls");
        QCOMPARE(laptop.shell("cp -a store backup").status, 0);
        for (int i = 0; i < 3; ++i)
            hookAnswer(laptop, "make");
        if (callsAfterRestoring == 0) {
            must(databaseOf(laptop.store())
                     .execute("UPDATE entries SET function = 'Read' WHERE kind = 'call'"));
        } else {
            outputOf(laptop, {"team", "sync"});
            QCOMPARE(laptop.shell("rm -r store && mv backup store").status, 0);
        }
        for (int i = 0; i < callsAfterRestoring; ++i)
            hookAnswer(laptop, "pwd");
        VERIFY_HAS(laptop.run({"team", "sync"}).err, fault);
        COMPARE_TEXT(hub.machine("ada")["chain"].text(), "broken");
        QCOMPARE(hub.count("machine:ada"),
                 callsAfterRestoring == 0 ? hub.count("tool:Read") : 4 + callsAfterRestoring);
        outputOf(hub.box, {"team", "clear", "ada"});
        hookAnswer(laptop, "ls");
        outputOf(laptop, {"team", "sync"});
        COMPARE_TEXT(hub.machine("ada")["chain"].text(), "sound");
    }

    void aWrongClockIsFlaggedAndAnotherProtocolIsNamed()
    {
        TestHub hub(newDatabase());
        Sandbox laptop;
        hub.join(laptop, "ada");
        hookAnswer(laptop, "ls");
        VERIFY_HAS(
            errorOf(syncThrough(laptop, [](const json::Value &sent) { return sent.with("protocol", 2); })),
            "speaks version 2");
        must(syncThrough(laptop, [](const json::Value &sent) {
            return sent.with("time", json::encode(now() + std::chrono::days(400)))
                .with("from_the_future", true);
        }));
        QCOMPARE(hub.count("machine:ada"), 1);
        VERIFY_HAS(json::write(hub.machine("ada")), "ahead");
        QTest::qWait(1100);
        VERIFY_HAS(outputOf(hub.box, {"team", "machines", "--quiet-after", "1s"}), "quiet since");
    }

    void aForgedStrippedOrOlderBaselineIsRefusedAndTheLastGoodOneHolds()
    {
        TestHub hub(newDatabase());
        TestHub forger;
        hub.publish();
        hub.box.importPolicies(noRemovals);
        hub.publish();
        Sandbox laptop;
        hub.join(laptop, "ada");
        for (int i = 0; i < 3; ++i)
            forger.publish();
        const auto signedBy = [](TestHub &signer, int version) {
            return must(Fleet(signer.box.store()).signedBaseline(version));
        };
        std::string altered = signedBy(hub, 2);
        altered[altered.size() / 2] ^= 1;
        for (const std::string &baseline : {signedBy(forger, 3), signedBy(hub, 1), altered, std::string(),
                                            std::string(R"({"version": 3, "groups": []})")}) {
            VERIFY_HAS(
                errorOf(syncThrough(laptop, std::identity(),
                                    [&](const json::Value &reply) {
                                        return reply.with("baseline", baseline).with("baseline_version", 3);
                                    })),
                "the last good one holds");
            VERIFY_HAS(hookAnswer(laptop, "rm x"), "team baseline 2");
        }
        QCOMPARE(hub.count("machine:ada"), 0);
        outputOf(laptop, {"team", "sync"});
        QCOMPARE(hub.count("machine:ada"), 5);
        hub.kill();
        VERIFY_HAS(hookAnswer(laptop, "rm x"), "team baseline 2");
    }

    void eachBadTokenIsRefusedByItsCause()
    {
        const TestHub hub(newDatabase());
        const auto joining = [&](const std::string &token, const std::string &name = "bob") {
            return Sandbox().run({"team", "join", hub.url(), token, "--name", name, "--no-timer"}).err;
        };
        const std::string expiring = hub.invite({"--for", "1s"});
        const std::string used = hub.invite();
        COMPARE_TEXT(joining(used, "first"), "");
        VERIFY_HAS(joining(used), "has been used");
        const std::string revoked = hub.invite();
        outputOf(hub.box, {"team", "revoke", revoked});
        VERIFY_HAS(joining(revoked), "was revoked");
        VERIFY_HAS(joining(TestHub().invite()), "not one of this hub's");
        VERIFY_HAS(joining("nonsense"), "token");
        VERIFY_HAS(joining(hub.invite(), "first"), "already");
        QTest::qWait(1000);
        VERIFY_HAS(joining(expiring), "expired");

        const Sandbox laptop;
        hub.join(laptop, "ada");
        outputOf(hub.box, {"team", "revoke", "ada"});
        VERIFY_HAS(laptop.run({"team", "sync"}).err, "this machine was revoked");
    }

    void aJoinWhoseAnswerWasLostCanBeRepeated()
    {
        const TestHub hub(newDatabase());
        const team::Post losingTheAnswer = [](const team::Request &request) -> Result<team::Reply> {
            TW_TRY(http::post(request));
            return fail(ErrorCode::Unreachable, "lost");
        };
        Sandbox laptop;
        const team::JoinOptions options{hub.url(), hub.invite(), "ada"};
        QVERIFY(!team::join(laptop.store(), options, Actor::currentUser("test"), losingTheAnswer));
        const Strings joining{"team", "join", options.url, options.token, "--name", "ada", "--no-timer"};
        const Sandbox other;
        VERIFY_HAS(other.run(joining).err, "has been used");
        QVERIFY(!fileExists(other.folder().file("join-seed")));
        outputOf(laptop, joining);
        hookAnswer(laptop, "ls");
        outputOf(laptop, {"team", "sync"});
        QCOMPARE(hub.count("machine:ada"), 1);
        COMPARE_TEXT(hub.machine("ada")["chain"].text(), "sound");
        QVERIFY(!fileExists(laptop.folder().file("join-seed")));
    }

    void aMachineCanOnlySendRowsAsItself()
    {
        TestHub hub(newDatabase());
        Sandbox ada;
        Sandbox mallory;
        hub.publish({"--share", "everything"});
        const std::string call = callLine(0, "pay", R"("call_id": "toolu_01AAAAAAAAAA", "machine": "ada")");
        for (const auto &[box, name] : {std::pair(&ada, "ada"), std::pair(&mallory, "mallory")}) {
            hub.join(*box, name);
            box->importCalls(call);
            outputOf(*box, {"team", "sync"});
        }
        QCOMPARE(hub.count("machine:ada"), 1);
        QCOMPARE(hub.count("machine:mallory"), 1);
        const std::string key = asMachine(mallory).front().value;
        for (const char *header : {"X-API-Key", "X-Admin-Token"}) {
            for (const Reply &reply : {hub.served().post("admin/calls", "{}", {{header, key}}),
                                       hub.served().get("audit", {{header, key}})})
                QVERIFY2(reply.status == 401 || reply.status == 403, reply.body.c_str());
        }
    }

    void aMalformedOrOversizedBatchIsRefusedWhole()
    {
        TestHub hub(newDatabase());
        Sandbox laptop;
        hub.join(laptop, "ada");
        hookAnswer(laptop, "ls");
        const auto withRecords = [&](const std::function<json::Value(const json::Array &)> &change) {
            return errorOf(syncThrough(laptop, [&](const json::Value &sent) {
                const json::Array records(sent["records"].items().begin(), sent["records"].items().end());
                return records.empty() ? sent : sent.with("records", change(records));
            }));
        };
        VERIFY_HAS(withRecords([](const json::Array &all) { return json::Array(all.rbegin(), all.rend()); }),
                   "out of order");
        VERIFY_HAS(withRecords([](const json::Array &all) { return json::Array(1001, all[0]); }),
                   "limit of 1,000");
        VERIFY_HAS(
            withRecords([](const json::Array &all) { return json::Array(1, all[0].with("row", "x")); }),
            "row");
        VERIFY_HAS(hub.served().post("team/sync", "{", asMachine(laptop)).body, "the request");
        Client client(hub.served().port());
        client.write(
            "POST /api/v1/team/sync HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99000000\r\n\r\n");
        QCOMPARE(client.receive().status, 413);
        QCOMPARE(hub.count("kind:* machine:ada"), 0);
        outputOf(laptop, {"team", "sync"});
        QCOMPARE(hub.count("machine:ada"), 1);
    }

    void aMachineThatFloodsTheHubHoldsNoOtherUp()
    {
        TestHub hub(newDatabase());
        Sandbox ada;
        Sandbox flooder;
        hub.join(ada, "ada");
        hub.join(flooder, "flooder");
        std::list<Client> clients;
        for (int i = 0; i < 40; ++i) {
            Client &client = clients.emplace_back(hub.served().port());
            if (i % 2 == 0)
                client.write(
                    "POST /api/v1/team/sync HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n{");
            else
                client.send("POST", "/api/v1/team/sync", "[" + std::string(200'000, ' '), asMachine(flooder));
        }
        QTest::qWait(50);
        hookAnswer(ada, "ls");
        outputOf(ada, {"team", "sync"});
        QCOMPARE(hub.count("machine:ada"), 1);
    }
};

TW_SUITE(TeamFaultTest);

} // namespace tw::test

#include "teamfaulttest.moc"
