#pragma once

#include "core/base/enumnames.h"
#include "core/json/value.h"

namespace tw::json {

/// Reads the fields of an object into typed variables and keeps the first error.
///
/// A field that is missing or null leaves its variable alone. Numbers and booleans may be written as
/// strings, and text as a number, since spreadsheets and YAML blur the two.
class ObjectReader {
public:
    explicit ObjectReader(const Value &object);

    /// The field's value, which from now on counts as known.
    const Value &take(std::string_view key);

    template<class T>
    void read(std::string_view key, T &target)
    {
        if (const Value &value = take(key); !value.isNull()) {
            if (const Result<> done = convert(value, target); !done)
                refuse(key, done.error().message);
        }
    }

    template<class T>
    void require(std::string_view key, T &target)
    {
        if (m_object[key].isNull()) {
            m_missing = m_missing.value_or(key);
            take(key);
        } else {
            read(key, target);
        }
    }

    void refuse(std::string_view key, std::string_view cause);

    /// The first error; a field that nobody asked for is one.
    Result<> finish() const;
    Result<> finishIgnoringUnknown() const;

private:
    static Result<> convert(const Value &value, std::string &target);
    static Result<> convert(const Value &value, Strings &target);
    static Result<> convert(const Value &value, std::int64_t &target);
    static Result<> convert(const Value &value, bool &target);

    template<NamedEnum Enum>
    static Result<> convert(const Value &value, Enum &target)
    {
        std::string name;
        TW_TRY(convert(value, name));
        TW_ASSIGN(target, parseEnum<Enum>(name));
        return {};
    }

    template<class T>
    static Result<> convert(const Value &value, std::optional<T> &target)
    {
        return convert(value, target.emplace());
    }

    const Value &m_object;
    std::vector<std::string_view> m_known;
    std::optional<std::string_view> m_missing;
    Result<> m_outcome;
};

} // namespace tw::json
