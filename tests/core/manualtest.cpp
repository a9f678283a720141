#include "core/platform/textreader.h"
#include "tests/support/claudehistory.h"
#include "tests/support/sampleskill.h"
#include "tests/support/sandbox.h"

#include <QDir>
#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace tw::test {
namespace {

const QDir sourceFolder(QStringLiteral(TOOLWARDEN_SOURCE_DIR));

QStringList manualPages()
{
    QStringList pages{u"README.md"_s};
    for (const QString &name : QDir(sourceFolder.filePath(u"docs"_s)).entryList({u"*.md"_s}))
        pages << u"docs/"_s + name;
    return pages;
}

QString textOf(const QString &page)
{
    return asText(must(readTextFile(sourceFolder.filePath(page).toStdString(), 1 << 20)));
}

QList<QStringList> allMatches(const QString &pattern, const QString &text)
{
    QList<QStringList> found;
    for (const QRegularExpressionMatch &match : QRegularExpression(pattern).globalMatch(text))
        found << match.capturedTexts();
    return found;
}

/// A reader's machine: agents' histories, a skill, and nobody to interrupt the commands that never end.
/// The service takes any free port, npx runs the server that is already installed, and a command that
/// would reach another server only prints its help.
std::string surroundings(const Sandbox &box)
{
    box.write("home/.claude/projects/p/s.jsonl",
              claudeBashCall("toolu_01AAAAAAAAAA", "cat .env", now() - std::chrono::hours(1)));
    box.write("home/.claude/settings.json", R"j({"permissions": {"allow": ["Bash(npm test *)"]}})j");
    box.write("home/.claude.json", R"({"mcpServers": {"fs": {"command": "npx"}}})");
    box.write("home/.codex/sessions/s.jsonl", callLine(0, "shell"));
    box.write("release-notes/SKILL.md", "---\nname: release-notes\ndescription: Drafts them.\n---\n");
    box.write("home/work/notes.txt", "");
    box.write("bin/npx",
              "#!/bin/sh\nshift 2\nexec " TOOLWARDEN_NODE_MODULES "/.bin/mcp-server-filesystem \"$@\"\n");
    return R"sh(chmod +x bin/npx
PATH=$PWD/bin:$PATH
# The service holds the lock until it has closed its store, and only then can the folder be removed.
trap 'kill $(cat service.pid 2>/dev/null) 2>/dev/null || true; flock service.lock true' EXIT
toolwarden() {
    case " $* " in
    *" --watch "* | " audit tail "*) timeout 1 toolwarden "$@" || [[ $? == 124 ]] ;;
    " serve "*) flock --no-fork service.lock toolwarden serve --port 0 >service.out 2>&1 & echo $! >service.pid ;;
    " team join "* | " team move "* | " audit forward "*) command toolwarden "$@" --help ;;
    " skill "*) command toolwarden "$@" <<<$'y\ny\ny' ;;
    *) command toolwarden "$@" ;;
    esac
}
curl() {
    until grep -qs Listening service.out; do sleep 0.05; done
    command curl --silent --show-error --fail-with-body "${@/127.0.0.1:8080/$(grep -o '127[0-9.:]*' service.out)}"
}
)sh";
}

/// The page's examples as one script that stops at the first to go wrong. A comment that names an exit
/// status is held to it, and a `console` block to its output.
QString examplesOf(const QString &page)
{
    QString script;
    for (const QStringList &block : allMatches(uR"((?s)```(sh|console)\n(.*?)```)"_s, textOf(page))) {
        QString lines = block[2];
        // `./dev prove` runs those that build and install.
        if (lines.startsWith(u"./dev"_s) || lines.startsWith(u"systemctl"_s))
            continue;
        if (block[1] == u"console")
            lines.replace(QRegularExpression(uR"((?m)^\$ ((?:.*[|\\]\n)*.*)\n((?:(?!\$ ).*\n)*))"_s),
                          u"diff <(\\1) - <<'OUTPUT'\n\\2OUTPUT\n"_s);
        script += lines.replace(QRegularExpression(uR"((?m)^(.*?) +# .*exit status (\d+).*$)"_s),
                                u"status=0; \\1 || status=$?; test $status = \\2"_s);
    }
    return script;
}

} // namespace

class ManualTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void thePagesExamplesRun_data()
    {
        QTest::addColumn<QString>("script");
        for (const QString &page : manualPages()) {
            if (const QString script = examplesOf(page); !script.isEmpty())
                QTest::newRow(qPrintable(page)) << script;
        }
    }

    void thePagesExamplesRun()
    {
        QFETCH(QString, script);
        const Sandbox box;
        const Finished ran = box.shell(surroundings(box) + "set -ex\n" + script.toStdString());
        QVERIFY2(ran.status == 0,
                 (std::string(lastBytes(ran.out, 600)) + std::string(lastBytes(ran.err, 1200))).c_str());
    }

    void helpAndManualNameEverySettingAndSearchField()
    {
        const Sandbox box;
        const std::string page = box.run({"generate", "man"}).out;
        const auto pageOf = [](const std::string &name) {
            return must(readTextFile(TOOLWARDEN_SOURCE_DIR "/docs/" + name, 1 << 20));
        };
        for (const Setting &setting : allSettings()) {
            for (const std::string &text :
                 {page, box.run({"config", "set", "--help"}).out, pageOf("commands.md")})
                VERIFY_HAS(text, setting.key);
        }
        for (const SearchField &field : searchFields) {
            for (const std::string &text :
                 {page, box.run({"audit", "search", "--help"}).out, pageOf("audit.md")})
                VERIFY_HAS(text, std::string(field.name) + ':');
        }
    }

    void linksLeadSomewhere()
    {
        for (const QString &page : manualPages()) {
            for (const QStringList &link :
                 allMatches(uR"(\]\((?!https:)([^)#]*)#?([^)]*)\))"_s, textOf(page))) {
                const QString target = link[1].isEmpty() ? page : QFileInfo(page).dir().filePath(link[1]);
                QVERIFY2(sourceFolder.exists(target), qPrintable(page + link[0]));
                if (link[2].isEmpty())
                    continue;
                QStringList anchors;
                for (const QStringList &heading : allMatches(uR"((?m)^#+ (.*)$)"_s, textOf(target)))
                    anchors << heading[1]
                                   .toLower()
                                   .remove(QRegularExpression(uR"([^\w -])"_s))
                                   .replace(u' ', u'-');
                QVERIFY2(anchors.contains(link[2]), qPrintable(page + link[0]));
            }
        }
    }

    void eachExampleOfTheManualPageIsAcceptedAsWritten()
    {
        const Sandbox box;
        const QList<QStringList> examples =
            allMatches(uR"(\.EX\n(.*)\n)"_s, asText(box.run({"generate", "man"}).out));
        QVERIFY(examples.size() > 50);
        QString script;
        for (const QStringList &example : examples)
            script += example[1] + u'\n';
        script.replace(u"\\-"_s, u"-"_s)
            .replace(u"\\(aq"_s, u"'"_s)
            .replace(u"\\(ti"_s, u"~"_s)
            .replace(u"\\e"_s, u"\\"_s);
        const Finished ran = box.shell(surroundings(box) + script.toStdString() + "echo the end");
        VERIFY_HAS(lastBytes(ran.out, 20), "the end");
        VERIFY_LACKS(ran.err, "--help`");
    }

    void bashCompletesCommandsOptionsAndValues()
    {
        const Finished completed = Sandbox().shell(R"sh(source <(toolwarden generate bash)
            for line in 'po' '--home x policy si' 'policy simulate --re' 'policy add --action d' 'connect c'; do
                COMP_WORDS=(toolwarden $line)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _toolwarden
                echo "${COMPREPLY[*]}"
            done)sh");
        COMPARE_TEXT(completed.out, "policy\nsimulate\n--replace\ndeny\nclaude codex cursor copilot\n");
    }
};

TW_SUITE(ManualTest);

} // namespace tw::test

#include "manualtest.moc"
