#include "core/policy/memory/decimal.h"

#include <boost/multiprecision/cpp_dec_float.hpp>

namespace tw {
namespace {

/// Amounts span at most 120 digits, and any sum of them a few more.
using WideDecimal =
    boost::multiprecision::number<boost::multiprecision::cpp_dec_float<144>, boost::multiprecision::et_off>;

/// Only a store that was tampered with holds other text, which must not end the process.
WideDecimal wideDecimalOf(const std::string &text)
{
    return json::Number::parse(text) && text.size() < 200 ? WideDecimal(text) : WideDecimal(0);
}

/// Most amounts are whole, and need no wide arithmetic. Two of these cannot overflow.
std::optional<std::int64_t> smallIntegerOf(const std::string &text)
{
    return text.size() <= 18 ? parseInteger(text) : std::nullopt;
}

} // namespace

std::optional<Decimal> Decimal::ofAmount(const json::Value &value)
{
    const std::optional<json::Number> number = value.number();
    if (!number || number->text.size() > 62)
        return std::nullopt;
    const double size = number->toDouble();
    const std::string_view digits =
        std::string_view(number->text).substr(0, number->text.find_first_of("eE"));
    if (digits.find_first_of("123456789") == std::string_view::npos)
        return Decimal();
    return size >= 1e-30 && size <= 1e30 ? std::optional(Decimal(number->text)) : std::nullopt;
}

Decimal Decimal::operator+(const Decimal &other) const
{
    if (const auto a = smallIntegerOf(m_text), b = smallIntegerOf(other.m_text); a && b)
        return Decimal(std::to_string(*a + *b));
    return Decimal((wideDecimalOf(m_text) + wideDecimalOf(other.m_text)).str());
}

Decimal Decimal::operator-(const Decimal &other) const
{
    if (const auto a = smallIntegerOf(m_text), b = smallIntegerOf(other.m_text); a && b)
        return Decimal(std::to_string(*a - *b));
    return Decimal((wideDecimalOf(m_text) - wideDecimalOf(other.m_text)).str());
}

bool Decimal::exceeds(const Decimal &other) const
{
    if (const auto a = smallIntegerOf(m_text), b = smallIntegerOf(other.m_text); a && b)
        return *a > *b;
    return wideDecimalOf(m_text) > wideDecimalOf(other.m_text);
}

} // namespace tw
