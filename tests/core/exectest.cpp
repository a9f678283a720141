#include "tests/support/sandbox.h"

#include <csignal>

namespace tw::test {

class ExecTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void streamsAndStatusPassThroughAndAreRecorded()
    {
        Sandbox box;
        const Finished finished = box.run({"exec", "--agent", "bot", "--session", "s", "--skill", "k", "--",
                                           "sh", "-c", "cat; echo err >&2; exit 7", "--", "[a,b]", ""},
                                          "in\xFF\n");
        QCOMPARE(finished.status, 7);
        QVERIFY(finished.out == "in\xFF\n" && finished.err == "err\n");

        const Entry entry =
            box.search("tool:exec agent:bot session:s skill:k source:exec exit:7 status:error decision:allow")
                .at(0);
        QVERIFY(valueOf(entry.input)
                == parsed(R"({"command": ["sh", "-c", "cat; echo err >&2; exit 7", "--", "[a,b]", ""]})"));
        COMPARE_TEXT(entry.targetTags->text, R"(["shell"])");
        VERIFY_HAS(valueOf(entry.result).text(), "err\n");
        QVERIFY(entry.durationMs >= 0 && entry.cwd);
    }

    void aDeniedCommandDoesNotRun()
    {
        Sandbox box;
        box.importPolicies(R"({"name": "No shell", "target_tags": ["shell"], "action": "deny"})");
        const Finished finished = box.run({"exec", "--", "touch", "ran"});
        QCOMPARE(finished.status, 126);
        VERIFY_HAS(finished.err, "denied by policy \"No shell\"");
        QVERIFY(!QFile::exists(asText(box.path("ran"))));
        QVERIFY(!box.search("status:denied").at(0).exitCode);
    }

    void aMissingProgramIsAnErrorRow()
    {
        Sandbox box;
        QCOMPARE(box.run({"exec", "--", "no-such-program"}).status, 127);
        VERIFY_HAS(*box.search("exit:127").at(0).error, "No such file");
    }

    void signalsReachTheCommandAndItsEndIsMirrored()
    {
        Sandbox box;
        const auto trapping = box.start(
            {"exec", "--", "bash", "-c", "trap 'exit 42' TERM; echo ready; while :; do sleep 0.05; done"});
        QVERIFY(trapping->waitForReadyRead());
        trapping->terminate();
        QCOMPARE(finish(*trapping).status, 42);

        const auto dying = box.start({"exec", "--", "sh", "-c", "kill -TERM $$"});
        finish(*dying);
        QCOMPARE(dying->exitStatus(), QProcess::CrashExit);
        VERIFY_HAS(*box.search("exit:143").at(0).error, "signal 15");
    }

    void largeOutputPassesWholeAndIsStoredCut()
    {
        Sandbox box;
        COMPARE_TEXT(box.shell("toolwarden exec -- seq 600000 | tail -n 1").out, "600000\n");
        const Entry entry = box.search().at(0);
        QVERIFY(entry.result->text.size() <= std::size_t(1) << 20);
        QVERIFY(entry.result->text.find("4088895 bytes in all") != std::string::npos);
    }

    void aClosedPipeEndsTheCommandAsItWouldWithoutUs()
    {
        Sandbox box;
        COMPARE_TEXT(box.shell("toolwarden exec -- yes | head -n 1").out, "y\n");
        QVERIFY(box.search().at(0).status == Status::Error);
    }

    void outputThatCannotBeWrittenIsAFailure()
    {
        Sandbox box;
        QCOMPARE(box.shell("toolwarden exec -- echo hi > /dev/full").status, 1);
        VERIFY_HAS(*box.search("status:error").at(0).error, "No space left");
    }

    void aScriptNeedsNoInterpreterLine()
    {
        const Sandbox box;
        box.write("script", "echo \"$1\"\n");
        COMPARE_TEXT(box.shell("chmod +x script; toolwarden exec -- ./script 'a b'").out, "a b\n");
    }

    void mergedStreamsKeepTheirOrder()
    {
        const Sandbox box;
        COMPARE_TEXT(box.shell("toolwarden exec -- sh -c 'echo 1; echo 2 >&2; echo 3' 2>&1").out,
                     "1\n2\n3\n");
    }

    void aProgramLeftInTheBackgroundNeitherHoldsUsNorDies()
    {
        const Sandbox box;
        QCOMPARE(
            box.shell(
                   "mkfifo go; toolwarden exec -- sh -c '(read x < go; echo late) &' > out 2>&1; echo > go")
                .status,
            0);
        QTRY_COMPARE(asText(box.read("out")), asText("late\n"));
    }
};

TW_SUITE(ExecTest);

} // namespace tw::test

#include "exectest.moc"
