#pragma once

#include "core/audit/cells.h"
#include "core/json/codec.h"

namespace tw {

/// By field, without those that are null. JSON in a cell stays text, as the chain hashes it.
template<>
struct json::Codec<Cells> {
    static Value encode(const Cells &cells);
    static Result<Cells> decode(const Value &json);
};

template<>
struct json::Codec<Entry> {
    static Value encode(const Entry &entry);
    static Result<Entry> decode(const Value &json);
};

Cells cellsOf(const Entry &entry);

} // namespace tw
