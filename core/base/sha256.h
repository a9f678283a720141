#pragma once

#include <nettle/sha2.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tw {

using Digest = std::array<std::uint8_t, SHA256_DIGEST_SIZE>;

class Sha256 {
public:
    Sha256() { sha256_init(&m_context); }

    Sha256 &add(std::string_view bytes);
    Sha256 &add(const Digest &digest);
    /// Adds eight bytes, least significant first.
    Sha256 &add(std::int64_t number);
    Digest digest() const;

private:
    sha256_ctx m_context{};
};

/// Its first 62 bits, as a key for a database.
std::int64_t shortHashOf(const Digest &digest);
std::string toHex(const Digest &digest);
std::optional<Digest> digestFromHex(std::string_view hex);

} // namespace tw
