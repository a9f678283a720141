#include "core/agents/codingagent.h"
#include "core/platform/textreader.h"
#include "tests/support/testing.h"

#include <QDirIterator>

using namespace Qt::StringLiterals;

namespace tw::test {
namespace {

/// A folder may include only from itself and those before it.
const QStringList foldersInOrder =
    u"core/base core/json core/shell core/effects core/policy core/platform core/rules core/audit core/store "
    u"core/gate "
    "core/agents core/mcp core/skills core/insight core/sessions core/team core/backend core/http "
    "core/service library "
    "app/cli "
    "app/serve "
    "ui/look ui/widgets ui/workspace ui/entries ui/replay ui/policyeditor ui/changes ui/policies ui/agents "
    "ui/access ui/admin ui/allowlists ui/approvals ui/audit ui/connections ui/coverage ui/sessions ui/skills "
    "ui/team "
    "ui/tail ui/desktop "
    "ui/shell app/gui"_s.split(u' ');

qsizetype layerOf(const QString &path)
{
    return foldersInOrder.indexOf(path.section(u'/', 0, path.startsWith(u"library"_s) ? 0 : 1));
}

/// Of the product, by path, without comments.
std::map<QString, QString> productSources()
{
    std::map<QString, QString> sources;
    const QDir root(QStringLiteral(TOOLWARDEN_SOURCE_DIR));
    for (const QString &top : {u"core"_s, u"library"_s, u"ui"_s, u"app"_s}) {
        for (QDirIterator it(root.filePath(top), {u"*.h"_s, u"*.cpp"_s}, QDir::Files,
                             QDirIterator::Subdirectories);
             it.hasNext();) {
            const QString path = it.next();
            sources[root.relativeFilePath(path)] = asText(must(readTextFile(path.toStdString(), 1 << 20)))
                                                       .remove(QRegularExpression(u"(?<!:)//.*"_s));
        }
    }
    return sources;
}

/// The files whose code has `pattern`, other than those whose path fits `allowed`.
QString filesWith(const QString &pattern, const QString &allowed)
{
    QStringList found;
    for (const auto &[path, code] : productSources()) {
        if (code.contains(QRegularExpression(pattern)) && !path.contains(QRegularExpression(allowed)))
            found << path;
    }
    return found.join(u' ');
}

} // namespace

class LayersTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void eachFolderIncludesOnlyFromEarlierOnes()
    {
        for (const auto &[path, code] : productSources()) {
            QVERIFY2(layerOf(path) >= 0, qPrintable(path));
            for (const QRegularExpressionMatch &include :
                 QRegularExpression(uR"(#include "(.*)\")"_s).globalMatch(code))
                QVERIFY2(layerOf(include.captured(1)) <= layerOf(path),
                         qPrintable(path + u": "_s + include.captured(1)));
        }
    }

    void onlyThePlatformCallsTheSystem()
    {
        COMPARE_TEXT(
            filesWith(
                uR"(#include <(sys/\w+|unistd|fcntl|poll|pwd|spawn|termios|fnmatch|signal)\.h>|<csignal>|[ (!]::(?!strtod_l|newlocale)[a-z_]+\()"_s,
                u"^core/platform/"_s),
            "");
        // The window uses Qt's classes for its own files, and core/base for what is compiled in.
        COMPARE_TEXT(
            filesWith(
                uR"(\b(QDir|QFile|QSaveFile|QTemporary|QProcess|QStandardPaths|QSysInfo|qgetenv|qEnvironmentVariable)|fstream|\b(fs|filesystem)::(?!path\b))"_s,
                u"^(core/platform/|core/base/resources|ui/|app/gui/)"_s),
            "");
    }

    void decidingReadsNeitherClockNorDisk()
    {
        COMPARE_TEXT(filesWith(uR"(now\(\)|<filesystem>|<fstream>|<QFile|<QDir|getenv)"_s,
                               u"^(?!core/(shell|policy)/)"_s),
                     "");
    }

    void noConnectionLeavesTheStore()
    {
        COMPARE_TEXT(filesWith(u"databaseOf|<QSql|<sqlite3"_s, u"^core/store/"_s), "");
        COMPARE_TEXT(filesWith(u"core/store/sql/"_s, u"^core/(store|agents)/"_s), "");
    }

    void theWindowCommandsAndAdminRoutesSeeOnlyTheBackend()
    {
        COMPARE_TEXT(
            filesWith(uR"(\bStore(::| &| [a-z]))"_s, u"^(?!ui/|app/|core/service/(agent|audit|policy))"_s),
            "");
        // The hook and the proxy are ways in, which go to the gate.
        COMPARE_TEXT(filesWith(u"core/agents/setup/(?!ownprogram)|core/team/|examineSetup|findMcpServers|"
                               "ConfigChange::plan|AgentPermissions::|FallbackLog|foundHistoryPaths"_s,
                               uR"(^(?!ui/|app/)|^app/cli/(hook|mcp)\.cpp)"_s),
                     "");
        COMPARE_TEXT(filesWith(uR"(QThread\b|QtConcurrent|std::(j?thread|async))"_s, u"^(?!ui/)"_s), "");
    }

    void anAgentIsNamedOnlyInItsFolderAndTheList()
    {
        for (const CodingAgent *agent : codingAgents()) {
            // Copilot and Cursor also run Claude Code's hooks, Qwen Code is a fork of Gemini CLI, and
            // "cursor" is a word of its own too.
            const QString id = asText(agent->about.id);
            const QString allowed =
                u"^core/agents/(%1/|agentlist|copilot/|cursor/|qwen/)|^core/service/auditroutes"_s.arg(id);
            COMPARE_TEXT(filesWith(uR"("%1"|agents/%1/)"_s.arg(id), allowed), "");
        }
    }
};

TW_SUITE(LayersTest);

} // namespace tw::test

#include "layerstest.moc"
