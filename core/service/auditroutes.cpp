#include "core/audit/entryformat.h"
#include "core/service/routes.h"

namespace tw::service {
namespace {

constexpr std::int64_t maxPageRows = 1000;
constexpr std::size_t maxPageBytes = std::size_t(16) << 20;

/// "time:id" of the last row of the page before.
Result<Position> readCursor(std::string_view text)
{
    const std::size_t colon = text.find(':');
    const auto time = parseInteger(text.substr(0, colon));
    const auto id = parseInteger(text.substr(colon + 1));
    if (colon == std::string_view::npos || !time || !id)
        return invalidField("cursor", quote(text) + " is not the next_cursor of a page");
    return Position{fromMilliseconds(*time), EntryId(*id)};
}

Result<http::Response> pageOfTrail(Backend &backend, const Exchange &exchange)
{
    const http::Request &request = exchange.request;
    TW_ASSIGN(const Query query, parseQuery(request.parameter("q").value_or("")).within("q"));
    const std::int64_t limit = parseInteger(request.parameter("limit").value_or("100")).value_or(0);
    if (limit < 1 || limit > maxPageRows)
        return invalidField("limit", "must be from 1 to " + grouped(maxPageRows));
    // One row more than the page shows whether there is another page.
    Range range{.limit = limit + 1};
    if (const auto cursor = request.parameter("cursor")) {
        TW_ASSIGN(range.after, readCursor(*cursor));
    }

    std::string rows;
    std::int64_t count = 0;
    std::string last;
    bool hasMore = false;
    TW_ASSIGN(const Changes found, backend.trail().find(query, range));
    const Result<> read = backend.trail().each(found.matching, [&](const Entry &entry) -> Result<> {
        hasMore = count == limit || rows.size() > maxPageBytes;
        if (hasMore)
            return cancelled();
        rows.append(count++ == 0 ? "" : ",").append(toJsonLine(entry));
        last = std::to_string(toMilliseconds(entry.time)) + ':' + std::to_string(number(entry.id));
        return {};
    });
    if (!read && !hasMore)
        return fail(read.error());
    return http::jsonTextResponse(200, R"({"entries":[)" + rows + R"(],"next_cursor":)"
                                           + (hasMore ? '"' + last + '"' : "null") + '}');
}

} // namespace

void addAuditRoutes(Routes &routes, Dispatcher &dispatcher)
{
    routes.push_back(
        {"GET", "/api/v1/audit", Access::Admin, dispatcher.searching(pageOfTrail), "list_failed"});
}

} // namespace tw::service
