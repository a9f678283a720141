#pragma once

#include "core/platform/file.h"

#include <optional>

namespace tw {

/// The folder of a store and the names of the files in it.
class StoreFolder {
public:
    explicit StoreFolder(const std::string &path);

    /// `chosen` unless it is empty, else $TOOLWARDEN_HOME, else $XDG_DATA_HOME/toolwarden.
    static StoreFolder locate(const std::string &chosen = {});

    /// Where the store is when nothing says otherwise.
    static StoreFolder standard();

    const std::string &path() const { return m_path; }
    std::string file(std::string_view name) const { return m_path + '/' + std::string(name); }
    std::string database() const { return file("toolwarden.db"); }
    std::string searchIndex() const { return file("search-index.db"); }
    std::string sessionIndex() const { return file("sessions.db"); }
    std::string programs() const { return file("programs"); }
    std::string adminTokenFile() const { return file("admin-token"); }
    std::string enforcementFile() const { return file("enforcing"); }
    std::string reserveFile() const { return file("reserve"); }
    std::string presenceFile() const { return file("presence.lock"); }
    std::string fallbackLog() const { return file("unrecorded.jsonl"); }
    std::string hubKey() const { return file("hub-key"); }
    std::string hubCertificate() const { return file("hub-certificate.pem"); }
    std::string hubDatabase() const { return file("hub-database"); }

    /// Fails if writing an export to `target` would replace a file of the store.
    Result<> checkExportTarget(const std::string &target) const;

    /// Makes the folder, for its owner alone, if it is not there.
    Result<> create() const;

    /// Whether any call could be blocked, known even when the database is not. Doubt counts as yes.
    bool mayEnforce() const;
    /// What the enforcement file says; nothing when it is missing or unreadable.
    std::optional<bool> readEnforcement() const;
    Result<> writeEnforcement(bool enforcing) const;

private:
    std::string m_path;
};

} // namespace tw
