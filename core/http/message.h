#pragma once

#include "core/json/value.h"

namespace tw::http {

struct Header {
    std::string name;
    std::string value;
};

struct Message {
    std::vector<Header> headers;
    std::string body;

    /// The first of that name, in any case; empty if there is none.
    std::string_view header(std::string_view name) const;
};

struct Request : Message {
    std::string method;
    std::string target;

    std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
    // Of the query, decoded.
    std::vector<Header> parameters() const;
    std::optional<std::string> parameter(std::string_view name) const;
};

struct Response : Message {
    int status = 200;
};

Response jsonTextResponse(int status, std::string text);
Response jsonResponse(int status, const json::Value &body);
/// `{"error": code, "message": message}` and any further members.
Response errorResponse(int status, std::string_view code, std::string_view message, json::Object more = {});

/// A stream has no length, and ends with its connection.
enum class Framing { KeepAlive, Close, Stream };
std::string headOf(const Response &response, Framing framing);
/// For a connection that carries only this request.
std::string headOf(const Request &request);

} // namespace tw::http
