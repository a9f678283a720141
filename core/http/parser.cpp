#include "core/http/parser.h"

#include <boost/beast/http/basic_parser.hpp>

namespace tw::http {
namespace {

namespace beast = boost::beast::http;
using BeastError = boost::beast::error_code;
using BeastText = boost::beast::string_view;

tl::unexpected<Error> failureOf(const BeastError &error)
{
    if (error == beast::error::body_limit)
        return fail(Error{ErrorCode::TooLarge, "the body is larger than the limit of 32 MiB", "body"});
    if (error == beast::error::header_limit)
        return fail(Error{ErrorCode::TooLarge, "the headers are larger than the limit of 32 KiB", "head"});
    return invalid("this is not well-formed HTTP/1.1: " + error.message());
}

} // namespace

template<class Kind>
class Parser<Kind>::Reader : public beast::basic_parser<std::same_as<Kind, Request>> {
public:
    Kind message;
    std::size_t mostBytes = 0;

private:
    // NOLINTBEGIN(readability-identifier-naming): the names are Beast's
    void on_request_impl(beast::verb, BeastText method, BeastText target, int, BeastError &) override
    {
        if constexpr (std::same_as<Kind, Request>) {
            message.headers.reserve(8);
            message.method.assign(method.data(), method.size());
            message.target.assign(target.data(), target.size());
        }
    }

    void on_response_impl(int status, BeastText, int, BeastError &) override
    {
        if constexpr (std::same_as<Kind, Response>)
            message.status = status;
    }

    void on_field_impl(beast::field, BeastText name, BeastText value, BeastError &) override
    {
        // A trailer must not pass for a header.
        if (!this->is_header_done())
            message.headers.push_back({{name.data(), name.size()}, {value.data(), value.size()}});
    }

    void on_header_impl(BeastError &error) override
    {
        const std::string_view coding = message.header("Transfer-Encoding");
        if (!coding.empty() && lowered(coding) != "chunked")
            error = beast::error::bad_transfer_encoding;
        else if (this->content_length().value_or(0) > mostBytes)
            error = beast::error::body_limit;
    }

    std::size_t on_body_impl(BeastText bytes, BeastError &) override
    {
        message.body.append(bytes.data(), bytes.size());
        return bytes.size();
    }

    std::size_t on_chunk_body_impl(std::uint64_t, BeastText bytes, BeastError &error) override
    {
        return on_body_impl(bytes, error);
    }

    void on_body_init_impl(const boost::optional<std::uint64_t> &, BeastError &) override {}
    void on_chunk_header_impl(std::uint64_t, BeastText, BeastError &) override {}
    void on_finish_impl(BeastError &) override {}
    // NOLINTEND(readability-identifier-naming)
};

template<class Kind>
Parser<Kind>::Parser(std::size_t bodyLimit)
    : m_reader(std::make_unique<Reader>())
{
    m_reader->header_limit(maxHeadBytes);
    m_reader->body_limit(std::uint64_t(bodyLimit));
    m_reader->mostBytes = bodyLimit;
}

template<class Kind>
Parser<Kind>::~Parser() = default;

template<class Kind>
Result<> Parser<Kind>::feed(std::string &input)
{
    std::size_t used = 0;
    BeastError error;
    while (used < input.size() && !isDone() && !error)
        used += m_reader->put(boost::asio::buffer(input.data() + used, input.size() - used), error);
    input.erase(0, used);
    // Beast sets no limit on a chunk's own header or on trailers.
    if (error == beast::error::need_more && input.size() > maxHeadBytes)
        error = beast::error::header_limit;
    return !error || error == beast::error::need_more ? Result<>() : failureOf(error);
}

template<class Kind>
Result<> Parser<Kind>::finish()
{
    BeastError error;
    if (hasHead() && !isDone())
        m_reader->put_eof(error);
    return isDone() ? Result<>() : invalid("the connection closed before the message was complete");
}

template<class Kind>
bool Parser<Kind>::hasHead() const
{
    return m_reader->is_header_done();
}

template<class Kind>
bool Parser<Kind>::isDone() const
{
    return m_reader->is_done();
}

template<class Kind>
bool Parser<Kind>::keepsAlive() const
{
    return m_reader->keep_alive();
}

template<class Kind>
Kind &Parser<Kind>::message()
{
    return m_reader->message;
}

template class Parser<Request>;
template class Parser<Response>;

} // namespace tw::http
