#include "core/service/authenticator.h"

#include "core/base/unicode.h"
#include "core/policy/agent.h"

#include <QMultiMap>

namespace tw::service {

Authenticator::Authenticator(const QHostAddress &address, const QSslCertificate &certificate,
                             const std::optional<std::string> &adminToken)
    : m_address(address)
    , m_scheme(certificate.isNull() ? "http://" : "https://")
    , m_tokenHash(adminToken ? std::optional(hashOfKey(*adminToken)) : std::nullopt)
{
    if (certificate.isNull())
        return;
    for (const QString &name : certificate.subjectAlternativeNames().values()
                                   + certificate.subjectInfo(QSslCertificate::CommonName))
        m_names.push_back(name.toLower().toStdString());
}

bool Authenticator::isOwnHost(std::string_view authority) const
{
    const std::string name = lowered(authority.starts_with('[') ? authority.substr(1, authority.find(']') - 1)
                                                                : authority.substr(0, authority.find(':')));
    if (std::ranges::any_of(m_names, [&](const std::string &own) { return matchesWildcard(own, name); }))
        return true;
    const QHostAddress address(toQString(name));
    return address.isLoopback() || address == m_address
           || std::ranges::any_of(m_names, [&](const std::string &own) {
                  return !address.isNull() && QHostAddress(toQString(own)) == address;
              });
}

std::optional<http::Response> Authenticator::refuseForeign(const http::Request &request) const
{
    const std::string_view host = request.header("Host");
    if (!isOwnHost(host))
        return http::errorResponse(403, "forbidden",
                                   "the Host " + quote(host) + " is not a name of this service");

    // A browser sends no Origin with an image or a link, but says here whose page it was.
    const std::string_view origin = request.header("Origin");
    if ((!origin.empty() && lowered(origin) != m_scheme + lowered(host))
        || !isOneOf(request.header("Sec-Fetch-Site"), {"", "none", "same-origin"}))
        return http::errorResponse(403, "forbidden", "requests from web pages of other origins are refused");
    return std::nullopt;
}

std::optional<http::Response> Authenticator::refuseUnlessAdmin(const http::Request &request) const
{
    // Comparing hashes, the time taken says nothing of the token.
    if (!m_tokenHash || hashOfKey(request.header("X-Admin-Token")) == m_tokenHash)
        return std::nullopt;
    return http::errorResponse(403, "forbidden",
                               "X-Admin-Token must be the contents of admin-token in the store's folder");
}

} // namespace tw::service
