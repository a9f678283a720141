#include "core/json/value.h"

namespace tw::json {
namespace {

template<class T>
std::span<const T> elementsOf(const SharedArray<T> *array)
{
    return array ? array->view() : std::span<const T>();
}

} // namespace

Value::Value(std::int64_t number)
    : Value(Number{std::to_string(number)})
{
}

Value::Value(int number)
    : Value(std::int64_t(number))
{
}

Value::Value(const Number &number)
{
    if (number.text.size() < sizeof(ShortNumber))
        std::ranges::copy(number.text, m_data.emplace<ShortNumber>().begin());
    else
        m_data = LongNumber{{number.text.data(), number.text.size()}};
}

Value::Value(const std::string &text)
    : Value(std::string_view(text))
{
}

Value::Value(std::string_view text)
    : m_data(SharedArray<char>(text.data(), text.size()))
{
}

Value::Value(const char *text)
    : Value(std::string_view(text))
{
}

Value::Value(Array items)
    : m_data(SharedArray<Value>(std::move_iterator(items.begin()), items.size()))
{
}

Value::Value(Object members)
    : m_data(SharedArray<Member>(std::move_iterator(members.begin()), members.size()))
{
}

Value::Value(SharedArray<Value> items)
    : m_data(std::move(items))
{
}

Value::Value(SharedArray<Member> members)
    : m_data(std::move(members))
{
}

Value::Value(const Strings &texts)
    : m_data(SharedArray<Value>(texts.begin(), texts.size()))
{
}

std::optional<Number> Value::number() const
{
    if (const auto *digits = std::get_if<ShortNumber>(&m_data))
        return Number{digits->data()};
    if (const auto *number = std::get_if<LongNumber>(&m_data))
        return Number{{number->text.view().data(), number->text.view().size()}};
    return std::nullopt;
}

std::optional<std::int64_t> Value::integer() const
{
    return isNumber() ? number()->toInteger() : std::nullopt;
}

std::string_view Value::text() const
{
    const std::span<const char> bytes = elementsOf(std::get_if<SharedArray<char>>(&m_data));
    return bytes.empty() ? "" : std::string_view(bytes.data(), bytes.size());
}

std::span<const Value> Value::items() const
{
    return elementsOf(std::get_if<SharedArray<Value>>(&m_data));
}

std::span<const Member> Value::members() const
{
    return elementsOf(std::get_if<SharedArray<Member>>(&m_data));
}

const Value *Value::find(std::string_view key) const
{
    for (const Member &member : members()) {
        if (member.key == key)
            return &member.value;
    }
    return nullptr;
}

const Value &Value::operator[](std::string_view key) const
{
    static const Value null;
    const Value *found = find(key);
    return found ? *found : null;
}

Value Value::with(std::string_view key, Value value) const
{
    Object copy(members().begin(), members().end());
    const auto found = std::ranges::find(copy, key, &Member::key);
    (found == copy.end() ? copy.emplace_back() : *found) = {std::string(key), std::move(value)};
    return copy;
}

std::string_view Value::typeName() const
{
    constexpr std::array names{"null",     "a boolean", "a number", "a number",
                               "a string", "a list",    "an object"};
    return names.at(m_data.index());
}

bool Value::operator==(const Value &other) const
{
    return m_data == other.m_data;
}

} // namespace tw::json
