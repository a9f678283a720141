#include "core/audit/tally.h"

namespace tw {
namespace {

constexpr std::int64_t maxBars = 120;
constexpr std::size_t valuesPerFacet = 50;
/// Bounds memory when nearly every row has a session of its own; later values then go uncounted.
constexpr std::size_t maxDistinctValues = 250'000;

constexpr std::int64_t day = 86'400;
/// In seconds. Each is a multiple of the one before, so that bars can be merged.
constexpr std::array<std::int64_t, 16> barWidths{
    1,      5,   15,      60,       300,       900,        3600,         10'800,
    21'600, day, 7 * day, 28 * day, 364 * day, 3640 * day, 36'400 * day, 3'640'000'000 * day};

std::int64_t divideDown(std::int64_t value, std::int64_t divisor)
{
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

} // namespace

void Tally::add(const Row &row)
{
    ++m_total;
    const auto &statuses = EnumNames<Status>::names;
    const auto status = std::ranges::find(statuses, row.status);
    const std::int64_t bar =
        divideDown(divideDown(toMilliseconds(row.time), 1000) + m_offset / 1000, barWidths.at(m_widthStep));
    ++m_bars[bar].at(status == statuses.end() ? std::size_t(Status::NoResult) : status - statuses.begin());
    while (m_bars.rbegin()->first - m_bars.begin()->first >= maxBars)
        widenBars();

    const auto count = [](Counts &counts, std::string_view value) {
        if (const auto found = counts.find(value); found != counts.end())
            ++found->second;
        else if (!value.empty() && value.size() <= 1000 && counts.size() < maxDistinctValues)
            counts.emplace(value, 1);
    };
    count(m_agents, row.agent);
    count(m_tools, row.tool);
    count(m_statuses, row.status);
    count(m_sessions, row.session);
}

void Tally::widenBars()
{
    const std::int64_t factor = barWidths.at(m_widthStep + 1) / barWidths.at(m_widthStep);
    ++m_widthStep;
    for (const auto &[bar, counts] : std::exchange(m_bars, {})) {
        Overview::StatusCounts &merged = m_bars[divideDown(bar, factor)];
        std::ranges::transform(merged, counts, merged.begin(), std::plus());
    }
}

Overview Tally::overview() const
{
    Overview overview{.total = m_total, .barWidth = std::chrono::seconds(barWidths.at(m_widthStep))};
    if (!m_bars.empty()) {
        const std::int64_t first = m_bars.begin()->first;
        overview.start = fromMilliseconds(first * overview.barWidth.count() - m_offset);
        overview.bars.resize(m_bars.rbegin()->first - first + 1);
        for (const auto &[bar, counts] : m_bars)
            overview.bars[bar - first] = counts;
    }

    const auto addFacet = [&](QueryField field, const Counts &counts) {
        auto &values = overview.facets.emplace_back(Overview::Facet{field}).values;
        values.resize(std::min(counts.size(), valuesPerFacet));
        std::partial_sort_copy(counts.begin(), counts.end(), values.begin(), values.end(),
                               [](const auto &a, const auto &b) {
                                   return a.second != b.second ? a.second > b.second : a.first < b.first;
                               });
    };
    addFacet(queryField("status"), m_statuses);
    addFacet(queryField("agent"), m_agents);
    addFacet(queryField("tool"), m_tools);
    addFacet(queryField("session"), m_sessions);
    return overview;
}

} // namespace tw
