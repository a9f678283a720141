#include "core/store/state/forwarding.h"

#include "core/store/sql/database.h"

namespace tw {

Result<RecordNumber> Forwarding::reached(const std::string &destination)
{
    TW_ASSIGN(const auto record,
              m_database.integer("SELECT record FROM forwarding WHERE destination = ?", {destination}));
    return record.value_or(0);
}

Result<> Forwarding::save(const std::string &destination, RecordNumber record)
{
    return m_database.write([&] {
        return m_database.execute("REPLACE INTO forwarding VALUES (?, ?)", {destination, record});
    });
}

} // namespace tw
