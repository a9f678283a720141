#include "tests/support/testing.h"

#include "core/json/parse.h"

#include <QTemporaryDir>

#include <map>

namespace tw::test {
namespace {

std::map<std::string, std::function<std::unique_ptr<QObject>()>> &suites()
{
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

} // namespace

bool registerSuite(const char *name, std::function<std::unique_ptr<QObject>()> make)
{
    const std::string className = name;
    return suites().emplace(className.substr(0, className.rfind("Test")), std::move(make)).second;
}

int runSuites(int argc, char **argv,
              const std::function<std::shared_ptr<QCoreApplication>(int &, char **)> &makeApplication)
{
    const QTemporaryDir home;
    for (const char *name : {"HOME", "XDG_RUNTIME_DIR"})
        qputenv(name, QFile::encodeName(home.path()));
    for (const char *name : {"TOOLWARDEN_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME",
                             "QT_QPA_PLATFORMTHEME", "XDG_CURRENT_DESKTOP", "CLAUDE_CONFIG_DIR", "CODEX_HOME",
                             "GEMINI_CLI_HOME", "HERMES_HOME", "COPILOT_HOME"})
        qunsetenv(name);
    qputenv("TOOLWARDEN_ETC", QFile::encodeName(home.filePath(QStringLiteral("etc"))));
    qputenv("no_proxy", "*");
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    // A zone that is not UTC and has no daylight saving, so that mixing the two up shows.
    qputenv("TZ", "IST-5:30");
    // The same cases on every run, unless the developer asks for others.
    if (!qEnvironmentVariableIsSet("RC_PARAMS"))
        qputenv("RC_PARAMS", "seed=2026 max_success=150");
    const auto application = makeApplication(argc, argv);

    QStringList arguments = QCoreApplication::arguments();
    const std::string wanted =
        arguments.size() > 1 && !arguments[1].startsWith(u'-') ? arguments.takeAt(1).toStdString() : "";
    if (!wanted.empty() && !suites().contains(wanted))
        qFatal("there is no suite %s", wanted.c_str());
    int failures = 0;
    for (const auto &[name, make] : suites()) {
        if (wanted.empty() || name == wanted)
            failures += QTest::qExec(make().get(), arguments);
    }
    return failures == 0 ? 0 : 1;
}

json::Value parsed(std::string_view text)
{
    return must(json::parse(text));
}

} // namespace tw::test
