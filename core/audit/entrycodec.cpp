#include "core/audit/entrycodec.h"

namespace tw {

json::Value json::Codec<Cells>::encode(const Cells &cells)
{
    Object members;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (const auto *text = std::get_if<std::string>(&cells[i]))
            members.push_back({std::string(fieldNames()[i]), *text});
        else if (const auto *integer = std::get_if<std::int64_t>(&cells[i]))
            members.push_back({std::string(fieldNames()[i]), *integer});
    }
    return members;
}

Result<Cells> json::Codec<Cells>::decode(const Value &json)
{
    if (!json.isObject())
        return invalid("must be an object, not " + std::string(json.typeName()));
    Cells cells;
    for (const auto &[name, value] : json.members()) {
        const auto place = std::size_t(std::ranges::find(fieldNames(), name) - fieldNames().begin());
        if (!value.isString() && !value.integer())
            return invalidField(name, "must be text or a whole number");
        if (place < cells.size())
            cells[place] = value.isString() ? Cell(std::string(value.text())) : Cell(*value.integer());
    }
    return cells;
}

json::Value json::Codec<Entry>::encode(const Entry &entry)
{
    return Codec<Cells>::encode(cellsOf(entry)).with("id", number(entry.id));
}

Result<Entry> json::Codec<Entry>::decode(const Value &json)
{
    TW_ASSIGN(Cells cells, Codec<Cells>::decode(json));
    return fromCells(EntryId(json["id"].integer().value_or(0)), std::move(cells));
}

Cells cellsOf(const Entry &entry)
{
    Cells cells;
    std::ranges::transform(viewsOf(entry), cells.begin(), toCell);
    return cells;
}

} // namespace tw
