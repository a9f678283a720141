#pragma once

#include "core/audit/entry.h"
#include "core/json/codec.h"
#include "core/rules/signing.h"
#include "core/store/storeview.h"
#include "core/store/trail/ledger.h"

namespace tw {

TW_JSON_FIELDS(Checkpoint, number, hash);

/// What a machine says of itself with each sync.
struct MachineReport {
    std::string version; ///< Of Toolwarden.
    std::string home; ///< What `~` stands for in its calls.
    std::int64_t baseline = 0;
    Strings agents; ///< Those that call the hook.
    Strings unhookedAgents;
    std::string problem; ///< Of the sync before.

    bool operator==(const MachineReport &) const = default;
};
TW_JSON_FIELDS(MachineReport, version, home, baseline, agents, unhooked_agents, problem);

enum class MachineState { Active, Left, Revoked };

template<>
struct EnumNames<MachineState> {
    static constexpr std::array<std::string_view, 3> names{"active", "left", "revoked"};
};

/// One store that has joined. A machine that has joined system-wide has one for each of its users.
struct Machine {
    std::string keyHash;
    std::string name;
    std::string user;
    std::string group;
    MachineState state = MachineState::Active;
    Timestamp joinedAt;
    Timestamp lastSeen; ///< To within a minute.
    Milliseconds clockOffset{0};
    MachineReport report;

    std::int64_t round = 0; ///< How often its chain had to be sent again from the start.
    Checkpoint received;
    RecordNumber mayBePrunedUpTo = 0; ///< These records are from before it joined, or have been here.
    std::string fault; ///< The first that was found, until an admin clears it.

    bool operator==(const Machine &) const = default;
};
TW_JSON_FIELDS(Machine, key_hash, name, user, group, state, joined_at, last_seen, clock_offset, report, round,
               received, may_be_pruned_up_to, fault);

struct Invite {
    std::string keyHash;
    std::string group;
    std::int64_t usesLeft = 1;
    Timestamp expires;
    std::string machine; ///< If set, it enrols any number of stores, under this name.
    bool isRevoked = false;
};
TW_JSON_FIELDS(Invite, key_hash, group, uses_left, expires, machine, is_revoked);

/// A machine's row, with the key by which it is known when it comes again.
struct ShippedRow {
    std::int64_t origin = 0;
    Entry entry;
};

/// What a hub knows of its team, in its store or in PostgreSQL. Writes belong inside write().
class Fleet {
public:
    explicit Fleet(Store &store)
        : m_store(store)
        , m_sql(sqlOfTrail(store))
    {
    }

    /// One transaction, in the one order of all the hub's processes.
    Result<> write(const std::function<Result<>()> &work);

    /// Nothing unless this is a hub.
    Result<std::optional<PublicKey>> publicKey();
    Result<> found(const PublicKey &key);

    Result<std::vector<Machine>> machines();
    Result<std::vector<Machine>> machinesNamed(const std::string &name);
    Result<std::optional<Machine>> machineWith(const std::string &keyHash);
    Result<> save(const Machine &machine);

    Result<std::vector<Invite>> invites();
    Result<std::vector<Invite>> invitesFor(const std::string &machine);
    Result<std::optional<Invite>> inviteWith(const std::string &keyHash);
    Result<> save(const Invite &invite);

    /// 0 if there is none.
    Result<std::int64_t> latestVersion();
    Result<std::string> signedBaseline(std::int64_t version);
    Result<> addBaseline(std::int64_t version, const std::string &signedText);

    /// Does what needs no lock, and returns the write, to be called once. That adds the rows that are new,
    /// and brings the others up to date. An older state changes nothing.
    std::function<Result<>()> prepareToTake(std::vector<ShippedRow> rows);

private:
    friend Result<std::int64_t> moveHub(Store &store, const std::string &url);

    Fleet(Store &store, Sql &sql)
        : m_store(store)
        , m_sql(sql)
    {
    }

    Store &m_store;
    Sql &m_sql;
};

/// Copies the hub's team and trail to an empty PostgreSQL database, and makes that the hub's from then on.
/// Returns the number of rows.
Result<std::int64_t> moveHub(Store &store, const std::string &url);
/// For `serve --database`: joins the hub that is there, or moves this one if no machine has joined it yet.
Result<> useHubDatabase(Store &store, const std::string &url);

} // namespace tw
