#pragma once

#include "core/insight/calldisks.h"
#include "core/policy/decider.h"
#include "core/rules/packs.h"
#include "core/store/sessions/sessionindex.h"
#include "core/store/storefolder.h"

namespace tw {

// The kinds of evidence that no pack names.
namespace findingKinds {
constexpr std::string_view leak = "secret.leak";
constexpr std::string_view loop = "loop";
constexpr std::string_view edit = "edit"; ///< Never a finding: it tells work from a loop.
constexpr std::string_view secretInOutput = "secret.output";
constexpr std::string_view deniedButRan = "denied.ran";
constexpr std::string_view undecided = "undecided";
} // namespace findingKinds

/// Finds in recorded calls what the recommended packs would have stopped, whether or not they are on, and
/// what only the trail can show.
class Examiner final : public SessionAnalysis {
public:
    /// Of the rules it uses only what programs do.
    Examiner(const Rules &rules, const StoreFolder &folder, CallDisks disks);

    std::string version() const override { return m_version; }
    std::vector<Evidence> examine(const Entry &entry, bool agentWasConnected) override;
    std::vector<Finding> conclude(const std::string &group,
                                  std::span<const Evidence> evidence) const override;

private:
    /// The packs and the disk as they are for the user who made a call.
    struct Origin {
        Decider packs;
        std::unique_ptr<const FileSystem> disk;
    };

    const Origin &originOf(const Entry &entry);
    void readPacks();
    std::string policyAgainst(std::string_view kind) const;
    void addWhatPacksWouldStop(const Entry &entry, const Call &call, std::vector<Evidence> &evidence);

    Rules m_rules;
    std::string m_version;
    std::map<std::string, Pack::Rating> m_ratings;
    CallDisks m_disks;
    std::map<OptionalText, Origin> m_origins; ///< By home folder; none is this machine.
};

} // namespace tw
