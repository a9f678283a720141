#pragma once

#include "core/http/message.h"

#include <QHostAddress>
#include <QSslCertificate>

namespace tw::service {

/// Turns away web pages, which can reach loopback too, and checks the admin token.
class Authenticator {
public:
    /// Without a token, anyone is an admin. The certificate is null without TLS.
    Authenticator(const QHostAddress &address, const QSslCertificate &certificate,
                  const std::optional<std::string> &adminToken);

    /// The refusal of a request under a foreign Host name or from another origin.
    std::optional<http::Response> refuseForeign(const http::Request &request) const;
    std::optional<http::Response> refuseUnlessAdmin(const http::Request &request) const;

private:
    bool isOwnHost(std::string_view authority) const;

    QHostAddress m_address;
    Strings m_names{"localhost", "127.0.0.1"};
    std::string m_scheme;
    std::optional<std::string> m_tokenHash;
};

} // namespace tw::service
