#pragma once

#include "core/base/result.h"
#include "core/base/sha256.h"

// Ed25519 signatures. A signed text is its signature in base64, a line feed, and the text.

namespace tw {

using PublicKey = std::array<std::uint8_t, 32>;

class SigningKey {
public:
    using Seed = std::array<std::uint8_t, 32>;

    explicit SigningKey(const Seed &seed);
    static Seed randomSeed();

    const PublicKey &publicKey() const { return m_public; }
    std::string sign(std::string_view text) const;

private:
    PublicKey m_public{};
    std::array<std::uint8_t, 64> m_secret{};
};

/// The text, if that key has signed it.
Result<std::string_view> verifiedText(std::string_view signedText, const PublicKey &key);

} // namespace tw
