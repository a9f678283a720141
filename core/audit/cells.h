#pragma once

#include "core/audit/entry.h"
#include "core/base/sha256.h"

namespace tw {

/// A field as the database holds it. The chain hashes cells, so it does not depend on how they are read.
using Cell = std::variant<std::monostate, std::int64_t, std::string>;
using Cells = std::array<Cell, entryFieldCount>;

/// The same, pointing into text that something else owns.
using CellView = std::variant<std::monostate, std::int64_t, std::string_view>;
using CellViews = std::array<CellView, entryFieldCount>;

/// In the order of Cells.
const std::array<std::string_view, entryFieldCount> &fieldNames();

CellViews viewsOf(const Entry &entry);
CellViews viewsOf(const Cells &cells);
Cell toCell(const CellView &view);
Entry fromCells(EntryId id, Cells cells);

/// One link of the hash chain. Each write to an entry appends one.
struct Record {
    RecordNumber number = 0;
    EntryId entry{};
    RecordNumber previous = 0; ///< The same entry's record before this one; 0 for its first.
    std::string replaced; ///< JSON: what the fields that this record changed held before.
};

/// The `replaced` of a record that turns `before` into `after`.
std::string describeReplaced(const CellViews &before, const CellViews &after);
/// Takes the cells back to how they stood before the record. False if its `replaced` is unreadable.
bool revert(Cells &cells, const Record &record);

/// Covers the record and its entry as it stood right after the record.
Digest digestOf(const Record &record, const CellViews &cells);

/// The chain's hash after one more record. It starts from all zeros.
inline Digest extendChain(const Digest &hash, const Digest &recordDigest)
{
    return Sha256().add(hash).add(recordDigest).digest();
}

} // namespace tw
