#include "core/store/servicelist.h"

#include "core/json/write.h"
#include "core/policy/agent.h"
#include "core/text/outputfile.h"
#include "core/text/textreader.h"

namespace tw {

Result<> ServiceList::announce(const RunningService &service)
{
    Database &database = m_store.database();
    return database.write([&]() -> Result<> {
        TW_ASSIGN(const std::vector<RunningService> others, running());
        json::Array alive;
        std::ranges::transform(others, std::back_inserter(alive), &RunningService::owner);
        TW_TRY(database.execute("DELETE FROM services WHERE owner NOT IN (SELECT value FROM json_each(?))",
                                {json::write(alive)}));
        return database.execute("INSERT INTO services VALUES (?, ?, ?, 0)",
                                {service.owner, service.url, std::int64_t(service.noAuth)});
    });
}

Result<std::vector<RunningService>> ServiceList::running()
{
    std::vector<RunningService> services;
    TW_TRY(m_store.database().each(
        "SELECT owner, url, no_auth, stop_requested FROM services ORDER BY url", {}, [&](const SqlRow &row) {
            services.push_back({row.integer(0), row.text(1), row.integer(2) != 0, row.integer(3) != 0});
            return Result<>();
        }));
    if (!services.empty()) {
        TW_ASSIGN(const Presence presence, Presence::open(m_store.folder()));
        std::erase_if(services,
                      [&](const RunningService &service) { return !presence.isAlive(service.owner); });
    }
    return services;
}

Result<> ServiceList::requestStop(Presence::Owner owner)
{
    Database &database = m_store.database();
    return database.write(
        [&] { return database.execute("UPDATE services SET stop_requested = 1 WHERE owner = ?", {owner}); });
}

Result<std::string> adminTokenOf(const StoreFolder &folder)
{
    const std::string path = folder.adminTokenFile();
    TW_ASSIGN(const FileLock turn, FileLock::acquire(path + ".lock"));
    if (::access(path.c_str(), F_OK) != 0)
        TW_TRY(writeFile(path, makeKey() + '\n'));
    TW_ASSIGN(const std::string text, readTextFile(path, 4096));
    if (trimmed(text).empty())
        return invalid(path + " is empty; delete it to get a new token");
    return std::string(trimmed(text));
}

} // namespace tw
