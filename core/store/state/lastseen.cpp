#include "core/store/state/lastseen.h"

#include "core/store/sql/database.h"

namespace tw {

Result<> LastSeen::note(const std::string &agent, Timestamp time)
{
    return m_database.write([&] {
        return m_database.execute("UPDATE agents SET last_seen = ? WHERE id = ?", {time, agent});
    });
}

Result<LastSeen::Times> LastSeen::all()
{
    Times times;
    TW_TRY(m_database.forEach(
        "SELECT id, last_seen FROM agents WHERE last_seen IS NOT NULL", {},
        [&](const SqlRow &row) { times.emplace(row.text(0), fromMilliseconds(row.integer(1))); }));
    return times;
}

} // namespace tw
