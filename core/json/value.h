#pragma once

#include "core/base/strings.h"
#include "core/json/number.h"
#include "core/json/sharedarray.h"

#include <array>
#include <concepts>
#include <limits>
#include <variant>

namespace tw::json {

class Value;
struct Member;

// What a list or an object is built from.
using Array = std::vector<Value>;
using Object = std::vector<Member>;

/// A JSON document that keeps member order and the spelling of numbers, which QJsonValue does not.
/// It never changes, so copies share their storage and cost nothing, and threads may share it.
class Value {
public:
    // These are defined below Member, which must be complete before an array of it is built or destroyed.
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
    Value(const Number &number);
    Value(const std::string &text);
    Value(std::string_view text);
    Value(const char *text);
    Value(Array items);
    Value(Object members);
    Value(SharedArray<Value> items);
    Value(SharedArray<Member> members);
    Value(const Strings &texts);
    template<class T>
    Value(const std::optional<T> &value);

    bool isNull() const { return holds<std::monostate>(); }
    bool isNumber() const { return holds<ShortNumber>() || holds<LongNumber>(); }
    bool isString() const { return holds<SharedArray<char>>(); }
    bool isArray() const { return holds<SharedArray<Value>>(); }
    bool isObject() const { return holds<SharedArray<Member>>(); }
    bool isTrue() const { return boolean() && *boolean(); }

    // Each accessor gives nothing, or is empty, when the value is of another type.
    const bool *boolean() const { return std::get_if<bool>(&m_data); }
    std::optional<Number> number() const;
    std::optional<std::int64_t> integer() const;
    std::string_view text() const;
    std::span<const Value> items() const;
    std::span<const Member> members() const;
    /// The items of a list, and any other value as the only one.
    std::span<const Value> itemsOrSelf() const { return isArray() ? items() : std::span(this, 1); }

    const Value *find(std::string_view key) const;
    /// The member, or null when there is none, so that look-ups can be chained.
    const Value &operator[](std::string_view key) const;

    /// The object with that member replaced or added.
    Value with(std::string_view key, Value value) const;
    /// The list with each item for which `replace` gives another replaced; nothing if it gives none.
    template<class Replace>
    std::optional<Value> withItemsReplaced(const Replace &replace) const;
    /// The same for the members of an object.
    template<class Replace>
    std::optional<Value> withMembersReplaced(const Replace &replace) const;

    /// "a string", "a list" and so on, for messages.
    std::string_view typeName() const;

    bool operator==(const Value &other) const;

private:
    /// Its text, padded with zero bytes.
    using ShortNumber = std::array<char, 8>;
    struct LongNumber {
        SharedArray<char> text;

        bool operator==(const LongNumber &) const = default;
    };

    template<class T>
    bool holds() const
    {
        return std::holds_alternative<T>(m_data);
    }
    template<class T, class Replace>
    std::optional<Value> replaced(const Replace &replace) const;

    std::variant<std::monostate, bool, ShortNumber, LongNumber, SharedArray<char>, SharedArray<Value>,
                 SharedArray<Member>>
        m_data;
};

struct Member {
    std::string key;
    Value value;

    bool operator==(const Member &) const = default;
};

inline Value::Value() = default;
inline Value::Value(const Value &other) = default;
inline Value::Value(Value &&other) noexcept = default;
inline Value::~Value() = default;

// `other` may be a part of this value, so it is taken before the old content goes.
inline Value &Value::operator=(const Value &other)
{
    return *this = Value(other);
}

inline Value &Value::operator=(Value &&other) noexcept = default;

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

template<class T, class Replace>
std::optional<Value> Value::replaced(const Replace &replace) const
{
    const auto *elements = std::get_if<SharedArray<T>>(&m_data);
    std::optional<SharedArray<T>> changed = elements ? elements->replaced(replace) : std::nullopt;
    if (!changed)
        return std::nullopt;
    return Value(std::move(*changed));
}

template<class Replace>
std::optional<Value> Value::withItemsReplaced(const Replace &replace) const
{
    return replaced<Value>(replace);
}

template<class Replace>
std::optional<Value> Value::withMembersReplaced(const Replace &replace) const
{
    return replaced<Member>(replace);
}

} // namespace tw::json
