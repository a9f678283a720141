#pragma once

#include "core/base/enumnames.h"
#include "core/base/sha256.h"
#include "core/base/timestamp.h"
#include "core/json/fields.h"
#include "core/json/value.h"

#include <tuple>

// Values as JSON and back, for what only this program reads: the team's documents and a hub's answers.
// A member that is missing keeps its default, and one that is not known is passed over.

namespace tw::json {

/// For a type with a JSON form of its own: static `encode(value)` and `decode(json)`, which gives a Result.
template<class T>
struct Codec;

template<class T>
concept HasCodec = requires
{
    &Codec<T>::encode;
};
template<class T>
concept HasFields = requires
{
    Fields<T>::names;
};
template<class T>
concept IsMap = requires
{
    typename T::mapped_type;
};

template<HasFields T>
const Strings &namesOfFields()
{
    static const Strings names = splitList(Fields<T>::names);
    return names;
}

template<class T>
Value encode(const T &value)
{
    if constexpr (HasCodec<T>) {
        return Codec<T>::encode(value);
    } else if constexpr (HasFields<T>) {
        Object members;
        const auto add = [&, name = namesOfFields<T>().begin()](const auto &member) mutable {
            if (Value encoded = encode(member); !encoded.isNull())
                members.push_back({*name, std::move(encoded)});
            ++name;
        };
        std::apply([each = add](const auto &...all) mutable { (each(all), ...); }, Fields<T>::of(value));
        return members;
    } else if constexpr (std::same_as<T, Value> || std::same_as<T, std::string> || std::same_as<T, bool>) {
        return value;
    } else if constexpr (std::same_as<T, Digest>) {
        return toHex(value);
    } else if constexpr (std::same_as<T, Timestamp>) {
        return toMilliseconds(value);
    } else if constexpr (std::same_as<T, Milliseconds>) {
        return value.count();
    } else if constexpr (NamedEnum<T>) {
        return nameOf(value);
    } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
        return static_cast<std::int64_t>(value);
    } else if constexpr (requires { value.has_value(); }) {
        return value ? encode(*value) : Value();
    } else if constexpr (std::ranges::range<T>) {
        Array items;
        for (const auto &item : value)
            items.push_back(encode(item));
        return items;
    } else {
        return std::apply([](const auto &...all) { return Array({encode(all)...}); }, value);
    }
}

template<class T>
Result<> decodeInto(T &value, const Value &json);

/// Of a list of any length, or a map.
template<class T>
Result<> decodeItems(T &container, const Value &json)
{
    container.clear();
    for (const Value &item : json.items()) {
        if constexpr (IsMap<T>) {
            std::pair<typename T::key_type, typename T::mapped_type> pair;
            TW_TRY(decodeInto(pair, item));
            container.insert(std::move(pair));
        } else {
            TW_TRY(decodeInto(container.emplace_back(), item));
        }
    }
    return {};
}

template<class T>
Result<> decodeInto(T &value, const Value &json)
{
    const auto expected = [&](const char *what) {
        return invalid(std::string("must be ") + what + ", not " + std::string(json.typeName()));
    };
    Result<> outcome;
    if constexpr (HasCodec<T>) {
        TW_ASSIGN(value, Codec<T>::decode(json));
    } else if constexpr (HasFields<T>) {
        if (!json.isObject())
            return expected("an object");
        auto name = namesOfFields<T>().begin();
        const auto read = [&](auto &member) {
            if (const Value &given = json[*name]; !given.isNull() && outcome)
                outcome = decodeInto(member, given).within(*name);
            ++name;
        };
        std::apply([&](auto &...all) { (read(all), ...); }, Fields<T>::of(value));
    } else if constexpr (std::same_as<T, Value>) {
        value = json;
    } else if constexpr (std::same_as<T, std::string>) {
        if (!json.isString())
            return expected("text");
        value = json.text();
    } else if constexpr (std::same_as<T, bool>) {
        if (!json.boolean())
            return expected("true or false");
        value = json.isTrue();
    } else if constexpr (std::same_as<T, Digest>) {
        const std::optional<Digest> digest = digestFromHex(json.text());
        if (!digest)
            return invalid("must be 64 hex digits");
        value = *digest;
    } else if constexpr (NamedEnum<T>) {
        TW_ASSIGN(value, parseEnum<T>(json.text()));
    } else if constexpr (
        std::integral<
            T> || std::is_enum_v<T> || std::same_as<T, Timestamp> || std::same_as<T, Milliseconds>) {
        if (!json.integer())
            return expected("a whole number");
        if constexpr (std::same_as<T, Timestamp>)
            value = fromMilliseconds(*json.integer());
        else
            value = static_cast<T>(*json.integer());
    } else if constexpr (requires { value.has_value(); }) {
        value.reset();
        outcome = json.isNull() ? Result<>() : decodeInto(value.emplace(typename T::value_type{}), json);
    } else if constexpr (requires { value.clear(); }) {
        outcome = json.isArray() ? decodeItems(value, json) : expected("a list");
    } else {
        if (!json.isArray() || json.items().size() != std::tuple_size_v<T>)
            return invalid("must be a list of " + counted(std::tuple_size_v<T>, "item"));
        [[maybe_unused]] auto item = json.items().begin();
        std::apply([&](auto &...all) { (keepFirstFailure(outcome, decodeInto(all, *item++)), ...); }, value);
    }
    return outcome;
}

template<class T>
Result<T> decode(const Value &json)
{
    T value{};
    TW_TRY(decodeInto(value, json));
    return value;
}

} // namespace tw::json
