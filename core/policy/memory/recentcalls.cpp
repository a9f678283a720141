#include "core/policy/memory/recentcalls.h"

namespace tw {

void RecentCalls::advanceTo(Timestamp time)
{
    m_time = std::max(m_time, time);
    for (; !m_changes.empty() && m_changes.top().due <= m_time; m_changes.pop())
        apply(m_changes.top());
}

void RecentCalls::apply(const Change &change)
{
    Session *const session = change.session;
    if (session && session->clears != change.clearsBefore && change.call.time <= session->clearedAt)
        return;
    if (session && !change.removes && !m_buckets.contains(change.bucket))
        session->buckets.push_back(change.bucket);
    Bucket &bucket = m_buckets[change.bucket];
    const std::pair place(change.call.time, change.call.row);
    if (change.removes ? bucket.calls.erase(place) > 0 : bucket.calls.emplace(place, change.call).second)
        bucket.totals.add(change.call, change.removes ? -1 : 1);
    if (bucket.calls.empty())
        m_buckets.erase(change.bucket);
}

/// The call counts from `first` until just before `last`, or until it leaves the window.
void RecentCalls::schedule(const LetThrough &call, const Counter &counter, const CountMark &mark,
                           Timestamp first, Timestamp last)
{
    last = std::min(last, counter.window ? call.time + *counter.window : Timestamp::max());
    if (first >= last)
        return;
    Change change{first,
                  false,
                  mark.bucket ^ counter.windowKey,
                  {call.time, call.row, call.isSure && mark.counts == Truth::Yes, mark.amount}};
    if (counter.lookback->per == Per::Session) {
        change.session = &m_sessions[call.session];
        change.clearsBefore = change.session->clears;
    }
    first <= m_time ? apply(change) : m_changes.push(change);
    change.due = last;
    change.removes = true;
    if (last != Timestamp::max())
        m_changes.push(std::move(change));
}

void RecentCalls::add(const LetThrough &call, const CountMarks &marks)
{
    constexpr Timestamp never = Timestamp::max();
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if (marks[i].counts == Truth::No)
            continue;
        const Counter &counter = m_counters.all()[i];
        Timestamp first = counter.takesStatus("running") ? call.time : never;
        for (const StatusChange &change : call.statuses) {
            if (counter.takesStatus(change.status))
                first = std::min(first, change.time);
            else
                schedule(call, counter, marks[i], std::exchange(first, never), change.time);
        }
        schedule(call, counter, marks[i], first, never);
    }
}

void RecentCalls::clear(const std::string &session, Timestamp time)
{
    Session &cleared = m_sessions[session];
    ++cleared.clears;
    cleared.clearedAt = time;
    for (const std::int64_t bucket : std::exchange(cleared.buckets, {}))
        m_buckets.erase(bucket);
}

Totals RecentCalls::totals(const Counter &counter, std::int64_t bucket)
{
    const auto found = m_buckets.find(bucket ^ counter.windowKey);
    return found == m_buckets.end() ? Totals() : found->second.totals;
}

void RecentCalls::each(const Counter &counter, std::int64_t bucket, bool newestFirst,
                       const std::function<bool(const CountedCall &)> &visit)
{
    const auto found = m_buckets.find(bucket ^ counter.windowKey);
    if (found == m_buckets.end())
        return;
    const auto &calls = found->second.calls;
    const auto goesOn = [&](const auto &each) { return visit(each.second); };
    std::ignore =
        newestFirst ? std::all_of(calls.rbegin(), calls.rend(), goesOn) : std::ranges::all_of(calls, goesOn);
}

} // namespace tw
