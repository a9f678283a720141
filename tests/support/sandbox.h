#pragma once

#include "core/policy/rules.h"
#include "core/store/search/auditsearch.h"
#include "core/store/store.h"
#include "tests/support/testing.h"

#include <QProcess>
#include <QTemporaryDir>

namespace tw::test {

struct Finished {
    int status = -1;
    std::string out;
    std::string err;

    std::vector<json::Value> jsonLines() const;
};

Finished finish(QProcess &process, std::string_view input = {});

/// A temporary folder with a store and a home folder in it, and the real program pointed at that store.
class Sandbox {
public:
    std::string path(const std::string &name) const { return m_dir.path().toStdString() + '/' + name; }
    StoreFolder folder() const { return StoreFolder(path("store")); }
    /// Opened on first use.
    Store &store();
    void closeStore() { m_store.reset(); }

    /// Returns the file's path.
    std::string write(const std::string &name, std::string_view bytes) const;
    std::string read(const std::string &name) const;

    std::unique_ptr<QProcess> start(const Strings &arguments,
                                    const std::function<void()> &inChild = {}) const;
    /// Starts another program in the same surroundings.
    std::unique_ptr<QProcess> startProgram(const std::string &program, const Strings &arguments,
                                           const std::function<void()> &inChild = {}) const;
    Finished run(const Strings &arguments, std::string_view input = {}) const;
    /// Runs a bash script in the folder, with `toolwarden` on its PATH.
    Finished shell(const std::string &script) const;

    Rules rules();
    void importPolicies(const std::string &text);
    /// Imports calls given as Toolwarden's JSON Lines.
    void importCalls(const std::string &lines);
    /// Newest first.
    std::vector<Entry> search(const std::string &query = {});

private:
    std::unique_ptr<QProcess> prepare() const;

    QTemporaryDir m_dir;
    std::optional<Store> m_store;
};

/// A line of Toolwarden's JSON Lines, `second` seconds into 2026-03-01 UTC. `more` is further members.
std::string callLine(int second, const std::string &function, const std::string &more = {});

/// Claude Code's event before a shell call.
std::string shellEvent(const std::string &command, const std::string &callId = "toolu_0123456789abcdef");

/// Deny on analytics, a bounded allow for finance-ops.
extern const char *const treasuryPolicies;

} // namespace tw::test
