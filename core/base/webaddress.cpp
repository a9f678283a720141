#include "core/base/webaddress.h"

#include "core/base/strings.h"
#include "core/base/unicode.h"

#include <QUrl>

namespace tw {

std::string WebAddress::authority() const
{
    const std::string name = host.find(':') == std::string::npos ? host : '[' + host + ']';
    return port == (secure ? 443 : 80) ? name : name + ':' + std::to_string(port);
}

Result<WebAddress> parseWebAddress(std::string_view url)
{
    const QUrl parsed(toQString(trimmed(url)), QUrl::StrictMode);
    const bool secure = parsed.scheme() == u"https";
    if (url.find('@') < url.find('/', url.find("//") + 2))
        return invalid("must not hold a user name or password");
    if (!parsed.isValid() || parsed.host().isEmpty() || (!secure && parsed.scheme() != u"http")
        || url.size() > 2000)
        return invalid(quote(url) + " is not an address such as http://localhost:8001");
    if (parsed.hasQuery() || parsed.hasFragment())
        return invalid("must not hold a ? or a #");

    WebAddress address{secure, parsed.host(QUrl::FullyEncoded).toStdString(),
                       std::uint16_t(parsed.port(secure ? 443 : 80)),
                       parsed.path(QUrl::FullyEncoded).toStdString()};
    while (address.path.ends_with('/'))
        address.path.pop_back();
    return address;
}

std::string percentEncoded(std::string_view text)
{
    return QByteArrayView(text).toByteArray().toPercentEncoding(":@").toStdString();
}

std::string percentDecoded(std::string_view text)
{
    return QByteArray::fromPercentEncoding(QByteArrayView(text).toByteArray()).toStdString();
}

} // namespace tw
