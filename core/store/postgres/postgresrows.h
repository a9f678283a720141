#pragma once

#include "core/store/postgres/postgres.h"
#include "core/store/team/fleet.h"

namespace tw {

/// The only writer of a hub's entries in PostgreSQL. Its writes, but for indexing, belong inside
/// Postgres::write.
///
/// Rows lie in a partition for the month in which they arrived, since a machine's clock may be anywhere.
class PostgresRows {
public:
    struct Row {
        /// It writes the row out, which is most of the work and needs no lock.
        explicit Row(ShippedRow shipped);

        std::int64_t origin = 0;
        Entry entry;
        std::string cells; ///< The JSON members that do not depend on its place in the trail.
        RecordNumber lastRecord = 0;
        Timestamp received;
    };

    explicit PostgresRows(Postgres &postgres)
        : m_postgres(postgres)
    {
    }

    /// As Fleet::prepareToTake. The state that a row had before goes to the table `superseded`.
    Result<> take(std::vector<Row> rows);
    Result<> insert(std::span<const Row> rows);

    /// Adds a batch of rows to the search index, and returns how many. Trigrams cost several times what the
    /// rest of a row does, so this is done later and outside Postgres::write.
    Result<std::int64_t> indexSome();
    /// The same for all that are left.
    Result<std::int64_t> indexAll();

    /// Drops each month that ended by then, and returns how many calls those had. Admin entries stay.
    Result<std::int64_t> dropBefore(Timestamp time);
    Result<std::int64_t> bytesInUse();

private:
    Result<> addPartitionFor(Timestamp time);

    Postgres &m_postgres;
};

} // namespace tw
