#include "core/store/sightings.h"

namespace tw {

Result<> Sightings::note(const std::string &agent, Timestamp time)
{
    return m_database.write([&] {
        return m_database.execute("UPDATE agents SET last_seen = ? WHERE id = ?", {time, agent});
    });
}

Result<Sightings::Times> Sightings::all()
{
    Times times;
    TW_TRY(m_database.each("SELECT id, last_seen FROM agents WHERE last_seen IS NOT NULL", {},
                           [&](const SqlRow &row) {
                               times.emplace(row.text(0), fromMilliseconds(row.integer(1)));
                               return Result<>();
                           }));
    return times;
}

} // namespace tw
