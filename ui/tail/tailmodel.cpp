#include "ui/tail/tailmodel.h"

namespace tw::ui {

void TailModel::setQuery(const Query &query)
{
    m_waiting.clear();
    m_leaving.clear();
    m_droppedWhileWaiting = 0;
    restart(query);
    Q_EMIT waitingChanged();
    jobs().run([query](Backend &backend) { return backend.trail().latest(query, 50); },
               [this](const Result<Changes> &latest) {
                   if (!latest)
                       return setState(State::Failed, latest.error());
                   append(latest->matching);
                   setState(State::Ready);
                   followFrom(latest->upTo);
               });
}

void TailModel::setPaused(bool paused)
{
    m_paused = paused;
    release();
}

void TailModel::absorb(const Changes &changes, RecordNumber after)
{
    const auto isWaiting = [this](EntryId id) {
        return std::find(m_waiting.rbegin(), m_waiting.rend(), id) != m_waiting.rend();
    };
    for (const EntryId id : changes.matching) {
        const bool isNew = number(id) > after;
        if (isNew || (rowOf(id) < 0 && !isWaiting(id)))
            m_waiting.push_back(id);
        else
            std::erase(m_leaving, id);
    }
    for (const EntryId id : changes.others) {
        if (number(id) <= after && std::erase(m_waiting, id) == 0 && rowOf(id) >= 0)
            m_leaving.push_back(id);
    }
    for (; m_waiting.size() > maxRows; m_waiting.pop_front())
        ++m_droppedWhileWaiting;
    release();
}

void TailModel::release()
{
    if (!m_paused) {
        for (const EntryId id : std::exchange(m_leaving, {})) {
            if (const int row = rowOf(id); row >= 0)
                removeRange(row, 1);
        }
        append({m_waiting.begin(), m_waiting.end()});
        if (rowCount() > maxRows)
            removeRange(0, rowCount() - maxRows);
        m_waiting.clear();
        m_droppedWhileWaiting = 0;
    }
    Q_EMIT waitingChanged();
}

} // namespace tw::ui
