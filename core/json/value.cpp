#include "core/json/value.h"

#include <array>
#include <charconv>
#include <cmath>

namespace tw::json {
namespace {

bool hasNumberGrammar(std::string_view text)
{
    const auto skip = [&](std::string_view anyOf) {
        const bool found = !text.empty() && anyOf.find(text.front()) != std::string_view::npos;
        text.remove_prefix(found ? 1 : 0);
        return found;
    };
    const auto digits = [&] {
        const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
        text.remove_prefix(count);
        return count > 0;
    };
    skip("-");
    if ((!skip("0") && !digits()) || (skip(".") && !digits()))
        return false;
    if (skip("eE")) {
        skip("+-");
        return digits() && text.empty();
    }
    return text.empty();
}

template<class T>
std::optional<T> readWhole(std::string_view text)
{
    T value{};
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

} // namespace

std::optional<Number> Number::parse(std::string_view text)
{
    if (!hasNumberGrammar(text))
        return std::nullopt;
    Number number{0, std::string(text)};
    if (const auto whole = readWhole<std::int64_t>(text))
        number.value = *whole;
    else if (const auto large = readWhole<std::uint64_t>(text))
        number.value = *large;
    else if (const auto real = readWhole<double>(text))
        number.value = *real;
    else if (const auto extreme = readWhole<long double>(text))
        number.value = *extreme;
    else
        return std::nullopt;
    return number;
}

Value::Value(std::int64_t number)
    : m_data(Number{static_cast<long double>(number), std::to_string(number)})
{
}

Value::Value(int number)
    : Value(std::int64_t(number))
{
}

Value::Value(Number number)
    : m_data(std::move(number))
{
}

Value::Value(std::string text)
    : m_data(std::move(text))
{
}

Value::Value(std::string_view text)
    : m_data(std::string(text))
{
}

Value::Value(const char *text)
    : m_data(std::string(text))
{
}

Value::Value(Array items)
    : m_data(std::move(items))
{
}

Value::Value(Object members)
    : m_data(std::move(members))
{
}

Value::Value(const Strings &texts)
    : m_data(Array(texts.begin(), texts.end()))
{
}

std::optional<std::int64_t> Value::integer() const
{
    using Limits = std::numeric_limits<std::int64_t>;
    const Number *held = number();
    if (!held || held->value < Limits::min() || held->value > Limits::max()
        || held->value != std::trunc(held->value))
        return std::nullopt;
    return static_cast<std::int64_t>(held->value);
}

std::string_view Value::text() const
{
    return string() ? *string() : std::string_view();
}

const Array &Value::items() const
{
    static const Array none;
    return array() ? *array() : none;
}

const Value *Value::find(std::string_view key) const
{
    if (const Object *members = object()) {
        for (const Member &member : *members) {
            if (member.key == key)
                return &member.value;
        }
    }
    return nullptr;
}

const Value &Value::operator[](std::string_view key) const
{
    static const Value null;
    const Value *found = find(key);
    return found ? *found : null;
}

std::string_view Value::typeName() const
{
    constexpr std::array names{"null", "a boolean", "a number", "a string", "a list", "an object"};
    return names.at(m_data.index());
}

bool Value::operator==(const Value &other) const
{
    return m_data == other.m_data;
}

} // namespace tw::json
