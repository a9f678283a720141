#include "tests/support/sandbox.h"

namespace tw::test {
namespace {

/// Runs a script where it may mount file systems that no other process sees.
Finished withOwnMounts(const Sandbox &box, const std::string &script)
{
    box.write("script", script);
    return box.shell("unshare --map-root-user --mount bash script");
}

/// A store with rules and history, on a disk that another program then fills.
const std::string onFullDisk = R"(
    mkdir store && mount -t tmpfs -o size=48m disk store || exit
    toolwarden policy add Never --action deny --when '@command glob never' >/dev/null
    toolwarden audit import calls.jsonl >/dev/null
    fill() { cat /dev/zero >>store/filler 2>/dev/null; }
    try() { toolwarden exec -- true 2>/dev/null; echo "call $?"; }
    fill
)";

void writeHistory(const Sandbox &box)
{
    std::string lines;
    for (int i = 0; i < 400; ++i)
        lines += callLine(i, "old", R"("result": ")" + std::string(20'000, 'x') + '"');
    box.write("calls.jsonl", lines);
}

} // namespace

class RecoveryTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        if (withOwnMounts(Sandbox(), "mkdir disk && mount -t tmpfs disk disk").status != 0)
            QSKIP("this system does not let a process have mounts of its own");
    }

    void observeModeCanBeChosenOnAFullDisk()
    {
        const Sandbox box;
        writeHistory(box);
        const Finished run = withOwnMounts(box, onFullDisk + R"(
            try
            toolwarden config set mode observe; fill
            try
            toolwarden doctor 2>&1 | grep -o '. calls could not be recorded')");
        COMPARE_TEXT(run.err + run.out, "call 126\ncall 0\n2 calls could not be recorded\n");
    }

    void pruningWorksOnAFullDisk()
    {
        const Sandbox box;
        writeHistory(box);
        const Finished run = withOwnMounts(box, onFullDisk + R"(
            toolwarden audit prune --older-than 1d | cut -d. -f1
            try
            toolwarden audit verify | head -1 | cut -d: -f1
            rm store/filler; try; find store/reserve -size +12M)");
        COMPARE_TEXT(run.err + run.out,
                     "Pruned 400 calls\ncall 0\nThe audit trail is sound\ncall 0\nstore/reserve\n");
    }

    void pruningWorksAfterAnImportHasFilledTheDisk()
    {
        const Sandbox box;
        writeHistory(box);
        const Finished run = withOwnMounts(box, onFullDisk + R"(
            truncate -s -6M store/filler
            sed s/old/more/ calls.jsonl >more.jsonl
            toolwarden audit import more.jsonl 2>&1 | grep -o 'the disk is full'
            fill
            toolwarden audit prune --older-than 1d | cut -d' ' -f1
            try)");
        COMPARE_TEXT(run.err + run.out, "the disk is full\nPruned\ncall 0\n");
    }

    void aBackupOnAReadOnlyMountIsSearchedAndVerified_data()
    {
        QTest::addColumn<QString>("preparation");
        QTest::addColumn<int>("calls");
        const QString hook = QStringLiteral("toolwarden hook claude <event;");
        QTest::newRow("closed") << hook + QStringLiteral("toolwarden audit index >/dev/null") << 2;
        QTest::newRow("with its log") << hook << 2;
        QTest::newRow("with its log, but not the log's index")
            << hook + QStringLiteral("rm store/*-shm") << 2;
        QTest::newRow("format 1") << QStringLiteral("rm store/*; cp '" TOOLWARDEN_SOURCE_DIR
                                                    "/tests/fixtures/store-1/toolwarden.db' store")
                                  << 0;
    }

    void aBackupOnAReadOnlyMountIsSearchedAndVerified()
    {
        QFETCH(QString, preparation);
        QFETCH(int, calls);
        const Sandbox box;
        box.write("event", shellEvent("echo needle"));
        box.run({"exec", "echo", "needle"});
        const Finished run = withOwnMounts(box, preparation.toStdString() + R"(
            mount --bind -o ro store store
            toolwarden audit search --count needle
            toolwarden audit verify | head -1 | cut -d: -f1
            toolwarden config set mode observe 2>&1 | grep -o read-only)");
        COMPARE_TEXT(run.err + run.out, std::to_string(calls) + "\nThe audit trail is sound\nread-only\n");
    }
};

TW_SUITE(RecoveryTest);

} // namespace tw::test

#include "recoverytest.moc"
