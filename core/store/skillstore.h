#pragma once

#include "core/skills/skillrecord.h"
#include "core/store/ledger.h"
#include "core/store/store.h"

namespace tw {

class SkillStore {
public:
    explicit SkillStore(Store &store)
        : m_database(store.database())
    {
    }

    Result<std::vector<SkillRecord>> all();

    /// Saves the progress of a run, whose commands have rows of their own in the audit trail.
    Result<> save(const SkillRecord &record);
    /// Saves or, without `after`, forgets a skill, together with the admin entry "skill.<verb>".
    Result<> change(std::string_view verb, const std::optional<SkillRecord> &before,
                    const std::optional<SkillRecord> &after, const Actor &actor);

    /// For every skill that the audit trail names.
    Result<std::map<std::string, std::int64_t>> callCounts();

private:
    Database &m_database;
};

} // namespace tw
