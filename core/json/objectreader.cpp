#include "core/json/objectreader.h"

#include "core/json/write.h"

namespace tw::json {
namespace {

tl::unexpected<Error> expected(std::string_view what, const Value &found)
{
    return invalid("must be " + std::string(what) + ", not " + shortened(write(found), 60));
}

} // namespace

ObjectReader::ObjectReader(const Value &object)
    : m_object(object)
{
    m_known.reserve(32);
    if (!object.isObject())
        m_outcome = invalid("must be a JSON object, not " + std::string(object.typeName()));
}

const Value &ObjectReader::take(std::string_view key)
{
    m_known.push_back(key);
    return m_object[key];
}

void ObjectReader::refuse(std::string_view key, std::string_view cause)
{
    if (m_outcome)
        m_outcome = invalidField(key, cause);
}

Result<> ObjectReader::finish() const
{
    TW_TRY(Result<>(m_outcome));
    // A misspelt field is also a missing one; naming the misspelling helps more.
    for (const Member &member : m_object.members()) {
        if (std::ranges::find(m_known, member.key) == m_known.end())
            return invalidField(shortened(member.key, 100),
                                "unknown field; the fields are " + joined(m_known, ", "));
    }
    return finishIgnoringUnknown();
}

Result<> ObjectReader::finishIgnoringUnknown() const
{
    if (m_outcome && m_missing)
        return invalidField(*m_missing, "is required");
    return m_outcome;
}

Result<> ObjectReader::convert(const Value &value, std::string &target)
{
    if (!value.isString() && !value.number())
        return expected("text", value);
    target = plainText(value);
    return {};
}

Result<> ObjectReader::convert(const Value &value, Strings &target)
{
    if (!value.isArray())
        return expected("a list", value);
    target.clear();
    for (const Value &item : value.items()) {
        if (!convert(item, target.emplace_back()))
            return expected("a list of text", value);
    }
    return {};
}

Result<> ObjectReader::convert(const Value &value, std::int64_t &target)
{
    const auto number =
        value.isString() ? Value(Number::parse(trimmed(value.text()))).integer() : value.integer();
    if (!number)
        return expected("a whole number of up to 64 bits", value);
    target = *number;
    return {};
}

Result<> ObjectReader::convert(const Value &value, bool &target)
{
    const std::string word = lowered(trimmed(plainText(value)));
    if (word != "true" && word != "false")
        return expected("true or false", value);
    target = word == "true";
    return {};
}

} // namespace tw::json
