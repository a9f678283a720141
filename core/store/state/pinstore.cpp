#include "core/store/state/pinstore.h"

#include "core/json/write.h"
#include "core/store/sql/database.h"

namespace tw {
namespace {

Result<std::vector<Pin>> selectPins(Database &database, const std::string &condition, const SqlValues &values)
{
    std::vector<Pin> pins;
    if (database.isReadOnly() && !database.hasTable("pins"))
        return pins;
    TW_TRY(database.forEach(
        "SELECT server, tool, definition, pinned_at, changed, changed_at FROM pins WHERE " + condition
            + " ORDER BY server, tool",
        values, [&](const SqlRow &row) {
            pins.push_back({row.text(0), row.text(1), valueOf(row.json(2)), fromMilliseconds(row.integer(3)),
                            valueOf(row.json(4)),
                            row.isNull(5) ? std::nullopt : std::optional(fromMilliseconds(row.integer(5)))});
        }));
    return pins;
}

} // namespace

Result<std::vector<Pin>> PinStore::all(const std::optional<std::string> &server)
{
    return server ? selectPins(m_database, "server = ?", {*server}) : selectPins(m_database, "TRUE", {});
}

Result<std::optional<Pin>> PinStore::find(const std::string &server, const std::string &tool)
{
    TW_ASSIGN(std::vector<Pin> pins, selectPins(m_database, "server = ? AND tool = ?", {server, tool}));
    return pins.empty() ? std::nullopt : std::optional(std::move(pins.front()));
}

Result<> PinStore::save(const Pin &pin)
{
    return m_database.write([&] {
        return m_database.execute("REPLACE INTO pins VALUES (?, ?, ?, ?, ?, ?)",
                                  {pin.server, pin.tool, json::write(pin.definition), pin.pinnedAt,
                                   pin.changed.isNull() ? SqlValue() : json::write(pin.changed),
                                   pin.changedAt ? SqlValue(*pin.changedAt) : SqlValue()});
    });
}

} // namespace tw
