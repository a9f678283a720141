#include "tests/support/testteam.h"

namespace tw::test {
namespace {

Strings followedBy(Strings words, const Strings &more)
{
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

} // namespace

const char *const noRemovals =
    R"([{"name": "no-removals", "priority": 10, "action": "deny", "caller_tags": ["coding-agent"],
         "when": [{"argument": "@command", "operator": "glob", "value": "rm *"}]}])";

std::string outputOf(const Sandbox &box, const Strings &arguments)
{
    const Finished run = box.run(arguments);
    if (run.status != 0)
        qFatal("%s failed: %s%s", joined(arguments, " ").c_str(), run.out.c_str(), run.err.c_str());
    return std::string(trimmed(run.out));
}

std::string hookAnswer(const Sandbox &box, const std::string &command, const Strings &rootOptions)
{
    static int calls = 0;
    const Finished run = box.run(followedBy(rootOptions, {"hook", "claude"}),
                                 shellEvent(command, "toolu_team_call_" + std::to_string(++calls)));
    return run.status == 0 && run.out.empty() ? "allow" : run.out + run.err;
}

TestHub::TestHub(const std::string &database, const Strings &initOptions)
{
    outputOf(box, followedBy({"team", "init"}, initOptions));
    m_url = m_served.emplace(box, database.empty() ? Strings() : Strings{"--database", database}).url();
}

std::string TestHub::adminToken() const
{
    return m_served->asAdmin().front().value;
}

void TestHub::kill()
{
    m_served->process().kill();
    m_served->process().waitForFinished();
}

void TestHub::restart()
{
    m_served.emplace(box, Strings{"--port", m_url.substr(m_url.rfind(':') + 1)});
}

std::string TestHub::invite(const Strings &options) const
{
    return outputOf(box, followedBy({"team", "invite"}, options));
}

void TestHub::join(const Sandbox &laptop, const std::string &name, const Strings &inviteOptions) const
{
    outputOf(laptop, {"team", "join", m_url, invite(inviteOptions), "--name", name, "--no-timer"});
}

void TestHub::publish(const Strings &options) const
{
    outputOf(box, followedBy({"team", "publish"}, options));
}

int TestHub::count(const std::string &query) const
{
    return int(parseInteger(trimmed(box.run({"audit", "search", "--count", query}).out)).value_or(-1));
}

json::Value TestHub::machine(const std::string &name) const
{
    for (const json::Value &line : box.run({"team", "machines", "--json"}).jsonLines()) {
        if (line["name"].text() == name)
            return line;
    }
    return {};
}

void SuiteOnBothStores::initTestCase_data()
{
    QTest::addColumn<bool>("isOnPostgres");
    QTest::newRow("SQLite") << false;
    QTest::newRow("PostgreSQL") << true;
}

PrivatePostgres &SuiteOnBothStores::postgres()
{
    return m_postgres ? *m_postgres : m_postgres.emplace();
}

std::string SuiteOnBothStores::newDatabase()
{
    QFETCH_GLOBAL(bool, isOnPostgres);
    return isOnPostgres ? postgres().createDatabase() : "";
}

} // namespace tw::test
