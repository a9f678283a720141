#include "core/store/trail/bulkwriter.h"

#include "core/store/sql/database.h"

namespace tw {
namespace {

/// If one of these fails, the import is only slower.
void tune(Database &database, std::initializer_list<std::string_view> pragmas)
{
    for (const std::string_view pragma : pragmas)
        std::ignore = database.execute(pragma);
}

} // namespace

BulkWriter::BulkWriter(Store &store)
    : m_store(store)
{
    // The log stays smaller than the store's reserve, which must be able to take it in on a full disk.
    tune(databaseOf(store),
         {"PRAGMA synchronous = NORMAL", "PRAGMA cache_size = -32768", "PRAGMA wal_autocheckpoint = 2000"});
}

BulkWriter::~BulkWriter()
{
    tune(databaseOf(m_store),
         {"PRAGMA synchronous = FULL", "PRAGMA cache_size = -2000", "PRAGMA wal_autocheckpoint = 1000"});
    std::ignore = databaseOf(m_store).emptyLog();
}

} // namespace tw
