#include "core/store/state/servicelist.h"

#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/platform/textreader.h"
#include "core/policy/agent.h"
#include "core/rules/agentedit.h"
#include "core/store/sql/database.h"

namespace tw {

Result<> ServiceList::announce(const RunningService &service)
{
    return m_database.write([&]() -> Result<> {
        TW_ASSIGN(const std::vector<RunningService> others, running());
        json::Array alive;
        std::ranges::transform(others, std::back_inserter(alive), &RunningService::owner);
        TW_TRY(m_database.execute("DELETE FROM services WHERE owner NOT IN (SELECT value FROM json_each(?))",
                                  {json::write(alive)}));
        return m_database.execute("INSERT INTO services VALUES (?, ?, ?, 0)",
                                  {service.owner, service.url, std::int64_t(service.noAuth)});
    });
}

Result<std::vector<RunningService>> ServiceList::running()
{
    std::vector<RunningService> services;
    TW_TRY(m_database.forEach(
        "SELECT owner, url, no_auth, stop_requested FROM services ORDER BY url", {}, [&](const SqlRow &row) {
            services.push_back({row.integer(0), row.text(1), row.integer(2) != 0, row.integer(3) != 0});
        }));
    if (!services.empty()) {
        TW_ASSIGN(const Presence presence, Presence::open(m_store.folder().presenceFile()));
        std::erase_if(services,
                      [&](const RunningService &service) { return !presence.isAlive(service.owner); });
    }
    return services;
}

Result<> ServiceList::requestStop(Presence::Owner owner)
{
    return m_database.write([&] {
        return m_database.execute("UPDATE services SET stop_requested = 1 WHERE owner = ?", {owner});
    });
}

Result<std::string> adminTokenOf(const StoreFolder &folder)
{
    const std::string path = folder.adminTokenFile();
    TW_ASSIGN(const FileLock lock, FileLock::acquire(path + ".lock"));
    if (!fileExists(path))
        TW_TRY(writeFile(path, makeKey() + '\n'));
    TW_ASSIGN(const std::string text, readTextFile(path, 4096));
    if (trimmed(text).empty())
        return invalid(path + " is empty; delete it to get a new token");
    return std::string(trimmed(text));
}

} // namespace tw
