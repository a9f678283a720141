#pragma once

#include "core/audit/query.h"
#include "core/json/fields.h"

#include <map>
#include <unordered_map>

namespace tw {

/// What the rows of a search add up to: their number, their spread over time, and their commonest values.
struct Overview {
    using StatusCounts = std::array<std::int64_t, EnumNames<Status>::names.size()>;

    struct Facet {
        QueryField field;
        std::vector<std::pair<std::string, std::int64_t>> values; ///< The commonest first.
    };

    std::int64_t total = 0;
    Timestamp start; ///< Of the first bar.
    Milliseconds barWidth{0};
    std::vector<StatusCounts> bars;
    std::vector<Facet> facets;
};

/// Builds an Overview in one pass, without knowing the time span beforehand.
class Tally {
public:
    /// Bars of a day or more start at midnight in the zone that is `utcOffset` ahead of UTC.
    explicit Tally(Milliseconds utcOffset = {})
        : m_offset(utcOffset.count())
    {
    }

    struct Row {
        Timestamp time;
        std::string_view status;
        std::string_view agent;
        std::string_view tool;
        std::string_view session;
    };

    void add(const Row &row);
    Overview overview() const;
    std::int64_t total() const { return m_total; }

private:
    friend json::Fields<Tally>;

    using Counts = std::unordered_map<std::string, std::int64_t, StringHash, std::equal_to<>>;

    void widenBars();

    std::int64_t m_offset;
    std::int64_t m_total = 0;
    std::size_t m_widthStep = 0;
    std::map<std::int64_t, Overview::StatusCounts> m_bars;
    Counts m_agents;
    Counts m_tools;
    Counts m_statuses;
    Counts m_sessions;
};

} // namespace tw
