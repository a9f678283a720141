#pragma once

#include "core/audit/actor.h"
#include "core/audit/session.h"
#include "core/store/storeview.h"

namespace tw {

/// Notes on rows and reviews of findings. They are admin rows, so they are chained and never pruned.
class NoteLog : public StoreView {
public:
    static constexpr std::size_t maxBytes = 10'000;

    using StoreView::StoreView;

    Result<> addNote(const Actor &actor, EntryId row, std::string_view text);
    Result<> addReview(const Actor &actor, const Finding &finding, ReviewState state, std::string_view text);
    /// Marks the finding on a server's or a skill's changes as expected, if there is one and it is open.
    Result<> closeChangeFinding(const Actor &actor, std::string_view kind, const std::string &subject);
    /// In the order in which they were made. Those that came with an imported file are not this store's.
    Result<std::vector<Note>> all();

private:
    Result<> add(const Actor &actor, const char *action, const std::string &subject, json::Object details,
                 std::string_view text);
};

} // namespace tw
