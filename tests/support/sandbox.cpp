#include "tests/support/sandbox.h"

#include "core/agents/histories/importer.h"
#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/rules/policyfile.h"
#include "core/store/rules/rulestore.h"
#include "core/store/store.h"

#include <QDir>

using namespace Qt::StringLiterals;

namespace tw::test {

const char *const treasuryPolicies = R"([
    {"name": "Bounded payments", "caller_tags": ["payments"], "target_tags": ["treasury"], "priority": 10,
     "allow_functions": ["pay", "balance"], "deny_functions": ["close_*"], "action": "allow",
     "constraints": {"amount": {"operator": "<", "value": 10000}}},
    {"name": "No reporting access", "caller_tags": ["reporting"], "target_tags": ["treasury"], "priority": 20,
     "action": "deny"}])";

std::vector<json::Value> Finished::jsonLines() const
{
    std::vector<json::Value> values;
    for (const QByteArray &line : QByteArray::fromStdString(out).split('\n')) {
        if (!line.isEmpty())
            values.push_back(parsed(line.toStdString()));
    }
    return values;
}

Finished finish(QProcess &process, std::string_view input)
{
    if (!input.empty())
        process.write(input.data(), std::ssize(input));
    process.closeWriteChannel();
    process.waitForFinished(240'000);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

Store &Sandbox::store()
{
    if (!m_store)
        m_store = must(Store::open(folder()));
    return *m_store;
}

std::string Sandbox::write(const std::string &name, std::string_view bytes) const
{
    QFileInfo(toQString(path(name))).dir().mkpath(u"."_s);
    must(writeFile(path(name), bytes));
    return path(name);
}

std::string Sandbox::read(const std::string &name) const
{
    QFile file(toQString(path(name)));
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
}

std::unique_ptr<QProcess> Sandbox::prepare() const
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(u"TOOLWARDEN_HOME"_s, toQString(folder().path()));
    environment.insert(u"HOME"_s, toQString(path("home")));
    environment.insert(u"TOOLWARDEN_ETC"_s, toQString(path("etc")));
    environment.insert(u"PATH"_s,
                       QCoreApplication::applicationDirPath() + u':' + environment.value(u"PATH"_s));
    auto process = std::make_unique<QProcess>();
    process->setProcessEnvironment(environment);
    process->setWorkingDirectory(m_dir.path());
    return process;
}

std::unique_ptr<QProcess> Sandbox::start(const Strings &arguments, const std::function<void()> &inChild) const
{
    return startProgram(QCoreApplication::applicationDirPath().toStdString() + "/toolwarden", arguments,
                        inChild);
}

std::unique_ptr<QProcess> Sandbox::startProgram(const std::string &program, const Strings &arguments,
                                                const std::function<void()> &inChild) const
{
    QStringList words;
    for (const std::string &argument : arguments)
        words.append(toQString(argument));
    auto process = prepare();
    process->setChildProcessModifier(inChild);
    process->start(toQString(program), words);
    process->waitForStarted();
    return process;
}

Finished Sandbox::run(const Strings &arguments, std::string_view input) const
{
    return finish(*start(arguments), input);
}

Finished Sandbox::shell(const std::string &script) const
{
    return finish(*startProgram("bash", {"-c", script}));
}

Rules Sandbox::rules()
{
    return must(RuleStore(store()).load());
}

void Sandbox::importPolicies(const std::string &text)
{
    const PolicyFile file = must(parsePolicyFile(text));
    must(RuleStore(store()).edit({"tester", "test"}, [&](const Rules &current) {
        return planImport(current, file, {.settings = true});
    }));
}

void Sandbox::importCalls(const std::string &lines)
{
    const ImportReport report = must(importHistories(store(), {write("calls.jsonl", lines)}));
    if (!report.notes().empty())
        qFatal("the calls did not import: %s", report.notes().front().c_str());
}

std::vector<Entry> Sandbox::search(const std::string &query)
{
    std::vector<Entry> entries;
    must(AuditSearch(store()).eachMatch(must(parseQuery(query)), {}, [&](Entry entry) {
        entries.push_back(std::move(entry));
        return Result<>();
    }));
    return entries;
}

std::string shellEvent(const std::string &command, const std::string &callId)
{
    return json::write(json::Object{{"hook_event_name", "PreToolUse"},
                                    {"session_id", "s"},
                                    {"cwd", "/srv"},
                                    {"tool_name", "Bash"},
                                    {"tool_input", json::Object{{"command", command}}},
                                    {"tool_use_id", callId}});
}

std::string callLine(int second, const std::string &function, const std::string &more)
{
    const Timestamp time = *parseTimestamp("2026-03-01T00:00:00Z") + std::chrono::seconds(second);
    return R"({"time": ")" + formatTimestamp(time) + R"(", "function": ")" + function + '"'
           + (more.empty() ? "" : ", " + more) + "}\n";
}

} // namespace tw::test
