#pragma once

#include "core/text/strings.h"

#include <concepts>
#include <limits>
#include <utility>
#include <variant>

namespace tw::json {

/// A number as it was written, with its value. Integers are exact up to 64 bits.
struct Number {
    static_assert(std::numeric_limits<long double>::digits >= 64);

    long double value = 0;
    std::string text;

    /// Nothing unless the text is a JSON number.
    static std::optional<Number> parse(std::string_view text);

    bool operator==(const Number &other) const { return text == other.text; }
};

class Value;
struct Member;
using Array = std::vector<Value>;
using Object = std::vector<Member>;

/// A JSON document that keeps member order and the spelling of numbers, which QJsonValue does not.
class Value {
public:
    // These are defined below Member, which must be complete before a vector of it is built or destroyed.
    Value();
    Value(const Value &other);
    Value(Value &&other) noexcept;
    Value &operator=(const Value &other);
    Value &operator=(Value &&other) noexcept;
    ~Value();

    template<std::same_as<bool> Bool>
    Value(Bool flag);
    Value(std::int64_t number);
    Value(int number);
    Value(Number number);
    Value(std::string text);
    Value(std::string_view text);
    Value(const char *text);
    Value(Array items);
    Value(Object members);
    Value(const Strings &texts);
    template<class T>
    Value(const std::optional<T> &value);

    bool isNull() const { return m_data.index() == 0; }

    // Each accessor gives null when the value is of another type.
    const bool *boolean() const { return std::get_if<bool>(&m_data); }
    const Number *number() const { return std::get_if<Number>(&m_data); }
    const std::string *string() const { return std::get_if<std::string>(&m_data); }
    const Array *array() const { return std::get_if<Array>(&m_data); }
    const Object *object() const { return std::get_if<Object>(&m_data); }
    std::string *string() { return std::get_if<std::string>(&m_data); }
    Array *array() { return std::get_if<Array>(&m_data); }
    Object *object() { return std::get_if<Object>(&m_data); }

    std::optional<std::int64_t> integer() const;
    /// The string, or empty for any other type.
    std::string_view text() const;
    bool isTrue() const { return boolean() && *boolean(); }
    /// The items, or none for any other type.
    const Array &items() const;

    const Value *find(std::string_view key) const;
    Value *find(std::string_view key) { return const_cast<Value *>(std::as_const(*this).find(key)); }
    /// The member, or null when there is none, so that look-ups can be chained.
    const Value &operator[](std::string_view key) const;

    /// "a string", "a list" and so on, for messages.
    std::string_view typeName() const;

    bool operator==(const Value &other) const;

private:
    std::variant<std::monostate, bool, Number, std::string, Array, Object> m_data;
};

struct Member {
    std::string key;
    Value value;

    bool operator==(const Member &) const = default;
};

inline Value::Value() = default;
inline Value::Value(const Value &other) = default;
inline Value::Value(Value &&other) noexcept = default;
inline Value &Value::operator=(const Value &other) = default;
inline Value &Value::operator=(Value &&other) noexcept = default;
inline Value::~Value() = default;

template<std::same_as<bool> Bool>
Value::Value(Bool flag)
    : m_data(flag)
{
}

template<class T>
Value::Value(const std::optional<T> &value)
    : Value(value ? Value(*value) : Value())
{
}

} // namespace tw::json
