#pragma once

#include "tests/support/privatepostgres.h"
#include "tests/support/served.h"

namespace tw::test {

/// What the program prints. A failure ends the test.
std::string outputOf(const Sandbox &box, const Strings &arguments);
/// The hook's answer to a shell call: "allow", or its decision and reason.
std::string hookAnswer(const Sandbox &box, const std::string &command, const Strings &rootOptions = {});

/// Denies `rm` to anyone.
extern const char *const noRemovals;

/// A running hub in a sandbox of its own.
class TestHub {
public:
    /// Without a database, its trail is in its store.
    explicit TestHub(const std::string &database = {}, const Strings &initOptions = {});

    Sandbox box;

    const std::string &url() const { return m_url; }
    std::string adminToken() const;
    Served &served() { return *m_served; }
    void kill();
    /// On the same port.
    void restart();

    std::string invite(const Strings &options = {}) const;
    void join(const Sandbox &laptop, const std::string &name, const Strings &inviteOptions = {}) const;
    void publish(const Strings &options = {}) const;
    int count(const std::string &query) const;
    /// Its line of `team machines --json`.
    json::Value machine(const std::string &name) const;

private:
    std::optional<Served> m_served;
    std::string m_url;
};

/// Runs each of its tests with the hub's trail in SQLite, and in PostgreSQL.
class SuiteOnBothStores : public Suite {
    Q_OBJECT

protected:
    /// Empty for SQLite.
    std::string newDatabase();
    PrivatePostgres &postgres();

protected Q_SLOTS:
    static void initTestCase_data();

private:
    std::optional<PrivatePostgres> m_postgres;
};

} // namespace tw::test
