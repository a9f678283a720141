#pragma once

#include "core/base/result.h"
#include "core/http/message.h"

#include <memory>

namespace tw::http {

constexpr std::size_t maxHeadBytes = std::size_t(32) << 10;
constexpr std::size_t maxBodyBytes = std::size_t(32) << 20;

/// Reads one Request or Response as its bytes arrive. Only this class includes Boost.Beast's parser.
template<class Kind>
class Parser {
public:
    explicit Parser(std::size_t bodyLimit = maxBodyBytes);
    ~Parser();
    Parser(const Parser &) = delete;
    Parser &operator=(const Parser &) = delete;

    /// Takes what it can from the front of `input`, and nothing past the message's end. Past a limit it
    /// fails with TooLarge, in the field "head" or "body"; for a stated length, before any of the body.
    Result<> feed(std::string &input);
    /// The connection has closed, which may be how a response ends.
    Result<> finish();

    bool hasHead() const;
    bool isDone() const;
    bool keepsAlive() const;
    Kind &message();

private:
    class Reader;
    std::unique_ptr<Reader> m_reader;
};

extern template class Parser<Request>;
extern template class Parser<Response>;

} // namespace tw::http
