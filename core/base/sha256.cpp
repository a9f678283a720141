#include "core/base/sha256.h"

#include <QByteArray>
#include <QtEndian>

#include <algorithm>

namespace tw {

Sha256 &Sha256::add(std::string_view bytes)
{
    if (!bytes.empty())
        sha256_update(&m_context, bytes.size(), reinterpret_cast<const std::uint8_t *>(bytes.data()));
    return *this;
}

Sha256 &Sha256::add(const Digest &digest)
{
    sha256_update(&m_context, digest.size(), digest.data());
    return *this;
}

Sha256 &Sha256::add(std::int64_t number)
{
    std::array<std::uint8_t, sizeof number> bytes{};
    qToLittleEndian<qint64>(number, bytes.data());
    sha256_update(&m_context, bytes.size(), bytes.data());
    return *this;
}

Digest Sha256::digest() const
{
    sha256_ctx context = m_context;
    Digest digest{};
    sha256_digest(&context, digest.size(), digest.data());
    return digest;
}

std::int64_t shortHashOf(const Digest &digest)
{
    return std::int64_t(qFromBigEndian<quint64>(digest.data()) >> 2);
}

std::string toHex(const Digest &digest)
{
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex(2 * digest.size(), '0');
    for (std::size_t i = 0; i < digest.size(); ++i) {
        hex[2 * i] = digits[digest[i] >> 4];
        hex[2 * i + 1] = digits[digest[i] & 0xF];
    }
    return hex;
}

std::optional<Digest> digestFromHex(std::string_view hex)
{
    const QByteArray bytes = QByteArray::fromHex(QByteArrayView(hex).toByteArray());
    Digest digest{};
    if (hex.size() != 2 * digest.size() || bytes.size() != std::ssize(digest))
        return std::nullopt;
    std::ranges::copy(bytes, digest.begin());
    return digest;
}

} // namespace tw
