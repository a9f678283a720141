#include "core/rules/signing.h"

#include <QByteArray>

#include <sodium.h>

namespace tw {
namespace {

const std::uint8_t *bytesOf(std::string_view text)
{
    return reinterpret_cast<const std::uint8_t *>(text.data());
}

void startSodium()
{
    // It fails only if the system has no source of random numbers.
    if (sodium_init() < 0)
        qFatal("libsodium cannot start");
}

} // namespace

SigningKey::SigningKey(const Seed &seed)
{
    startSodium();
    crypto_sign_seed_keypair(m_public.data(), m_secret.data(), seed.data());
}

SigningKey::Seed SigningKey::randomSeed()
{
    startSodium();
    Seed seed;
    randombytes_buf(seed.data(), seed.size());
    return seed;
}

std::string SigningKey::sign(std::string_view text) const
{
    std::array<std::uint8_t, crypto_sign_BYTES> signature{};
    crypto_sign_detached(signature.data(), nullptr, bytesOf(text), text.size(), m_secret.data());
    return QByteArrayView(signature).toByteArray().toBase64().toStdString().append("\n").append(text);
}

Result<std::string_view> verifiedText(std::string_view signedText, const PublicKey &key)
{
    startSodium();
    const std::string_view line = signedText.substr(0, signedText.find('\n'));
    const std::string signature =
        QByteArray::fromBase64(QByteArrayView(line).toByteArray(), QByteArray::AbortOnBase64DecodingErrors)
            .toStdString();
    if (signature.size() != crypto_sign_BYTES || line.size() == signedText.size())
        return invalid("it has no signature");
    const std::string_view text = signedText.substr(line.size() + 1);
    if (crypto_sign_verify_detached(bytesOf(signature), bytesOf(text), text.size(), key.data()) != 0)
        return invalid("its signature is not the team's, or it was altered after signing");
    return text;
}

} // namespace tw
