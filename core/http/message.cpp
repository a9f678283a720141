#include "core/http/message.h"

#include "core/base/unicode.h"
#include "core/base/webaddress.h"
#include "core/json/write.h"

#include <boost/beast/http/status.hpp>

namespace tw::http {
namespace {

void appendHeaders(std::string &head, const std::vector<Header> &headers)
{
    for (const auto &[name, value] : headers) {
        head.append(name).append(": ");
        // A line break would start a header of its own.
        std::ranges::copy_if(value, std::back_inserter(head),
                             [](unsigned char c) { return c >= ' ' && c != 0x7F; });
        head.append("\r\n");
    }
}

} // namespace

std::string_view Message::header(std::string_view name) const
{
    const auto found = std::ranges::find_if(headers, [&](const Header &each) {
        return each.name.size() == name.size() && qstrnicmp(each.name.data(), name.data(), name.size()) == 0;
    });
    return found == headers.end() ? std::string_view() : found->value;
}

std::optional<std::string> Request::parameter(std::string_view name) const
{
    const std::vector<Header> all = parameters();
    const auto found = std::ranges::find(all, name, &Header::name);
    return found == all.end() ? std::nullopt : std::optional(found->value);
}

std::vector<Header> Request::parameters() const
{
    std::vector<Header> all;
    for (std::size_t at = target.find('?'); at != std::string::npos;) {
        const std::size_t end = target.find('&', at + 1);
        std::string pair = target.substr(at + 1, end - at - 1);
        std::ranges::replace(pair, '+', ' ');
        const std::size_t equals = std::min(pair.find('='), pair.size());
        if (!pair.empty())
            all.push_back({percentDecoded(pair.substr(0, equals)),
                           percentDecoded(pair.substr(std::min(equals + 1, pair.size())))});
        at = end;
    }
    return all;
}

Response jsonTextResponse(int status, std::string text)
{
    return {{{{"Content-Type", "application/json"}}, std::move(text)}, status};
}

Response jsonResponse(int status, const json::Value &body)
{
    return jsonTextResponse(status, json::write(body));
}

Response errorResponse(int status, std::string_view code, std::string_view message, json::Object more)
{
    // The message may quote bytes of the request.
    std::string text(message);
    repairUtf8(text);
    more.insert(more.begin(), {{"error", code}, {"message", text}});
    return jsonResponse(status, std::move(more));
}

std::string headOf(const Response &response, Framing framing)
{
    namespace beast = boost::beast::http;
    const auto reason = beast::obsolete_reason(beast::int_to_status(response.status));
    std::string head;
    head.reserve(512); // with room for a short body
    head.append("HTTP/1.1 ").append(std::to_string(response.status)).append(" ");
    head.append(reason.data(), reason.size()).append("\r\n");
    appendHeaders(head, response.headers);
    if (framing != Framing::Stream)
        head.append("Content-Length: ").append(std::to_string(response.body.size())).append("\r\n");
    head.append(framing == Framing::KeepAlive ? "Connection: keep-alive\r\n" : "Connection: close\r\n")
        .append("Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\r\n");
    return head;
}

std::string headOf(const Request &request)
{
    std::string head = request.method + ' ' + request.target + " HTTP/1.1\r\n";
    appendHeaders(head, request.headers);
    if (!request.body.empty())
        head += "Content-Type: application/json\r\nContent-Length: " + std::to_string(request.body.size())
                + "\r\n";
    return head + "Connection: close\r\n\r\n";
}

} // namespace tw::http
