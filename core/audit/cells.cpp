#include "core/audit/cells.h"

#include "core/json/parse.h"
#include "core/json/write.h"

namespace tw {
namespace {

template<class T>
CellView viewOfField(const T &field)
{
    if constexpr (requires { field.has_value(); })
        return field ? viewOfField(*field) : CellView();
    else if constexpr (std::same_as<T, std::string>)
        return field;
    else if constexpr (std::same_as<T, JsonText>)
        return field.text;
    else if constexpr (std::same_as<T, Timestamp>)
        return toMilliseconds(field);
    else if constexpr (NamedEnum<T>)
        return nameOf(field);
    else
        return static_cast<std::int64_t>(field);
}

/// A cell of the wrong type leaves the default; verification is what reports it.
template<class T>
void fromCell(Cell &cell, T &field)
{
    std::string *text = std::get_if<std::string>(&cell);
    const std::int64_t *integer = std::get_if<std::int64_t>(&cell);
    if constexpr (requires { field.has_value(); }) {
        if (text || integer)
            fromCell(cell, field.emplace());
    } else if constexpr (std::same_as<T, std::string>) {
        if (text)
            field = std::move(*text);
    } else if constexpr (std::same_as<T, JsonText>) {
        fromCell(cell, field.text);
    } else if constexpr (NamedEnum<T>) {
        if (text)
            field = storedEnum<T>(*text).value_or(field);
    } else if constexpr (std::same_as<T, Timestamp>) {
        field = fromMilliseconds(integer ? *integer : 0);
    } else {
        field = static_cast<T>(integer ? *integer : 0);
    }
}

} // namespace

const std::array<std::string_view, entryFieldCount> &fieldNames()
{
    static const auto names = [] {
        std::array<std::string_view, entryFieldCount> list;
        std::size_t next = 0;
        const Entry entry;
        visitFields(entry, [&](std::string_view name, const auto &) { list.at(next++) = name; });
        return list;
    }();
    return names;
}

CellViews viewsOf(const Entry &entry)
{
    CellViews views;
    std::size_t next = 0;
    visitFields(entry, [&](std::string_view, const auto &field) { views[next++] = viewOfField(field); });
    return views;
}

CellViews viewsOf(const Cells &cells)
{
    CellViews views;
    std::ranges::transform(cells, views.begin(), [](const Cell &cell) {
        return std::visit([](const auto &value) { return CellView(value); }, cell);
    });
    return views;
}

Cell toCell(const CellView &view)
{
    if (const auto *text = std::get_if<std::string_view>(&view))
        return std::string(*text);
    const auto *integer = std::get_if<std::int64_t>(&view);
    return integer ? Cell(*integer) : Cell();
}

Entry fromCells(EntryId id, Cells cells)
{
    Entry entry{.id = id};
    std::size_t next = 0;
    visitFields(entry, [&](std::string_view, auto &field) { fromCell(cells[next++], field); });
    return entry;
}

std::string describeReplaced(const CellViews &before, const CellViews &after)
{
    json::Object replaced;
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (before[i] == after[i])
            continue;
        json::Member &member = replaced.emplace_back(json::Member{std::string(fieldNames()[i])});
        if (const auto *text = std::get_if<std::string_view>(&before[i]))
            member.value = std::string(*text);
        else if (const auto *integer = std::get_if<std::int64_t>(&before[i]))
            member.value = *integer;
    }
    return json::write(replaced);
}

bool revert(Cells &cells, const Record &record)
{
    const Result<json::Value> replaced = json::parseStored(record.replaced);
    if (!replaced || !replaced->isObject())
        return false;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (const json::Value *old = replaced->find(fieldNames()[i]))
            cells[i] = old->isString()  ? Cell(std::string(old->text()))
                       : old->integer() ? Cell(*old->integer())
                                        : Cell();
    }
    return true;
}

Digest digestOf(const Record &record, const CellViews &cells)
{
    Sha256 hash;
    const auto addText = [&](std::string_view text) { hash.add(std::ssize(text)).add(text); };
    hash.add(record.number).add(number(record.entry)).add(record.previous);
    addText(record.replaced);
    // Null cells are left out, so a column that a later version adds does not disturb older records.
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (const auto *text = std::get_if<std::string_view>(&cells[i])) {
            hash.add(fieldNames()[i]).add("\"");
            addText(*text);
        } else if (const auto *integer = std::get_if<std::int64_t>(&cells[i])) {
            hash.add(fieldNames()[i]).add("#").add(*integer);
        }
    }
    return hash.digest();
}

} // namespace tw
