#pragma once

#include "core/store/team/outbox.h"

// What machines and their hub say to each other. docs/teams.md tells the rules of it.

namespace tw {
namespace team {

/// It rises only with a change that an older side could misread.
constexpr std::int64_t protocolVersion = 1;
constexpr std::size_t maxRequestBytes = 24 << 20;

/// The routes under /api/v1/team/. Each takes an invite's or a machine's key.
enum class MachineRoute { Join, Sync, Baseline, Leave };

/// What `team invite` prints.
struct Token {
    std::string key;
    PublicKey hubKey{};
    std::optional<Digest> certificate;

    std::string text() const;
    static Result<Token> parse(std::string_view text);
};

struct JoinRequest {
    std::string name;
    std::string user;
    std::string keyHash; ///< Of the key that it has made for itself.
    RecordNumber records = 0; ///< How long its chain is.
    bool isSystemWide = false; ///< Then that key only enrols the machine's stores, and reads the baseline.
};

struct SyncRequest {
    MachineReport report;
    Timestamp time;
    // Where it takes the hub to be. If that is wrong, the hub only says where it is.
    std::int64_t round = 0;
    RecordNumber sent = 0;
    std::optional<Digest> hashAtSent;
    Checkpoint end;
    std::vector<ShippedRecord> records;
};

/// To each request. Only a sync's has a place in the chain.
struct HubReply {
    PublicKey hubKey{};
    std::string group;
    std::int64_t baselineVersion = 0;
    std::string baseline; ///< Empty if the machine has that version.
    std::int64_t round = 0;
    RecordNumber sent = 0;
    std::string refusal; ///< Why the records were not taken.
    std::string fault; ///< What the hub holds against this machine's chain.
};

} // namespace team

template<>
struct EnumNames<team::MachineRoute> {
    static constexpr std::array<std::string_view, 4> names{"join", "sync", "baseline", "leave"};
};

TW_JSON_FIELDS(team::JoinRequest, name, user, key_hash, records, is_system_wide);
TW_JSON_FIELDS(team::SyncRequest, report, time, round, sent, hash_at_sent, end, records);
TW_JSON_FIELDS(team::HubReply, hub_key, group, baseline_version, baseline, round, sent, refusal, fault);

} // namespace tw
