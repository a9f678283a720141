#pragma once

#include "core/audit/actor.h"
#include "core/store/state/skillrecord.h"
#include "core/store/storeview.h"
#include "core/store/trail/ledger.h"

namespace tw {

class SkillStore : public StoreView {
public:
    using StoreView::StoreView;

    Result<std::vector<SkillRecord>> all();

    /// Saves the progress of a run, whose commands have rows of their own in the audit trail.
    Result<> save(const SkillRecord &record);
    /// Saves or, without `after`, forgets a skill, together with the admin entry "skill.<verb>".
    Result<> change(std::string_view verb, const std::optional<SkillRecord> &before,
                    const std::optional<SkillRecord> &after, const Actor &actor);

    /// Adds the admin entry "skill.change", unless this very change is on record or the record has moved on.
    Result<> noteChangedFiles(const SkillRecord &record, const Fingerprints &present, const Strings &changed,
                              const Actor &actor);

    /// For every skill that the audit trail names.
    Result<std::map<std::string, std::int64_t>> callCounts();
};

} // namespace tw
