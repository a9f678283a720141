#pragma once

#include "core/base/strings.h"
#include "core/store/storefolder.h"

namespace tw::team {

constexpr std::chrono::seconds syncInterval{30};

/// The systemd timers that sync while neither the window nor the service runs.
class SyncTimer {
public:
    /// For one store of the present user.
    static SyncTimer forStore(const StoreFolder &folder);
    /// One for each user's store, and one with which root keeps the system's baseline current.
    static SyncTimer forSystem();

    /// Writes and enables the units. Returns whether they run by now; otherwise they do from the next login.
    Result<bool> install() const;
    Result<> remove() const;

private:
    struct Unit {
        std::string folder;
        std::string name;
        Strings command;
        Strings systemctl; ///< Empty if the manager that runs is not the one that reads that folder.
    };

    std::vector<Unit> m_units;
};

} // namespace tw::team
