#pragma once

#include "core/json/value.h"

namespace tw {

/// An amount that adds up exactly, so that 0.1 and 0.2 are not over 0.3.
class Decimal {
public:
    Decimal() = default;

    /// Nothing unless it is a number from 0 to 1e30, of up to 62 characters, and no nearer to 0 than 1e-30.
    static std::optional<Decimal> ofAmount(const json::Value &value);
    /// For what text() gave.
    static Decimal fromText(std::string text) { return Decimal(std::move(text)); }
    const std::string &text() const { return m_text; }

    Decimal operator+(const Decimal &other) const;
    Decimal operator-(const Decimal &other) const;
    bool exceeds(const Decimal &other) const;

private:
    explicit Decimal(std::string text)
        : m_text(std::move(text))
    {
    }

    std::string m_text = "0";
};

} // namespace tw
