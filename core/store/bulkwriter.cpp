#include "core/store/bulkwriter.h"

namespace tw {
namespace {

constexpr std::string_view copyLog = "PRAGMA wal_checkpoint(PASSIVE)";
constexpr std::int64_t batchesPerCheckpoint = 8;
/// The log starts over only after a checkpoint that no write overlaps.
constexpr std::int64_t batchesPerReset = 48;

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
    tune(store.database(),
         {"PRAGMA synchronous = NORMAL", "PRAGMA cache_size = -32768", "PRAGMA wal_autocheckpoint = 0"});
}

BulkWriter::~BulkWriter()
{
    m_background = {};
    tune(m_store.database(), {"PRAGMA synchronous = FULL", "PRAGMA cache_size = -2000",
                              "PRAGMA wal_autocheckpoint = 1000", copyLog});
}

Result<> BulkWriter::write(const std::vector<ImportedCall> &batch)
{
    TW_TRY(CallLog(m_store).merge(batch, m_counts));
    checkpoint();
    Database::yieldToWriters();
    return {};
}

void BulkWriter::checkpoint()
{
    if (++m_batchesSinceReset == batchesPerReset) {
        m_batchesSinceReset = 0;
        m_background = {};
        tune(m_store.database(), {copyLog});
    } else if (m_batchesSinceReset % batchesPerCheckpoint == batchesPerCheckpoint - 3) {
        // Replacing the future waits for the checkpoint before, so this never runs far ahead of the disk.
        m_background = {};
        m_background = std::async(std::launch::async, [folder = m_store.folder()] {
            if (Result<Store> store = Store::open(folder))
                tune(store->database(), {copyLog});
        });
    }
}

} // namespace tw
