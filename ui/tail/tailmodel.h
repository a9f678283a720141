#pragma once

#include "ui/entries/entrymodel.h"

#include <deque>

namespace tw::ui {

/// Matching calls in order of arrival, the newest last, starting from the latest few.
class TailModel : public EntryModel {
    Q_OBJECT

public:
    explicit TailModel(Workspace &workspace)
        : EntryModel(workspace)
    {
    }

    /// Older rows leave the tail; the audit trail still has them.
    static constexpr int maxRows = 5000;

    void setQuery(const Query &query) override;

    /// While paused, no row comes or goes, but those that are shown still change in place.
    void setPaused(bool paused);
    std::int64_t waitingCount() const { return m_droppedWhileWaiting + std::ssize(m_waiting); }

Q_SIGNALS:
    void waitingChanged();

protected:
    void absorb(const Changes &changes, RecordNumber after) override;

private:
    void release();

    bool m_paused = false;
    std::deque<EntryId> m_waiting;
    std::int64_t m_droppedWhileWaiting = 0;
    std::vector<EntryId> m_leaving; ///< Shown, but no longer matching.
};

} // namespace tw::ui
