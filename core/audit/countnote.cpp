#include "core/audit/countnote.h"

namespace tw {

CountNote CountNote::of(const Counters &counters, const CountMarks &marks)
{
    CountNote note{counters.signature()};
    for (std::size_t i = 0; i < marks.size(); ++i) {
        const std::int64_t key = counters.all()[i].key;
        if (marks[i].counts != Truth::No
            && std::ranges::count(note.marks, key, &std::pair<std::int64_t, CountMark>::first) == 0)
            note.marks.emplace_back(key, marks[i]);
    }
    return note;
}

/// It holds only numbers, and is written for every call, so no tree of JSON is built for it.
JsonText CountNote::text() const
{
    std::string text = R"({"counters":)" + std::to_string(signature) + R"(,"marks":[)";
    for (const char *lead = "["; const auto &[key, mark] : marks) {
        text.append(std::exchange(lead, ",["))
            .append(std::to_string(key))
            .append(",")
            .append(std::to_string(mark.bucket));
        text += mark.counts == Truth::Yes ? ",true" : ",false";
        if (mark.amount)
            text.append(",\"").append(mark.amount->text()).append("\"");
        text += ']';
    }
    for (const char *lead = R"(],"earlier":[)"; const EntryId row : earlierRows)
        text.append(std::exchange(lead, ",")).append(std::to_string(number(row)));
    text += isLeftToAgent ? R"(],"left_to_agent":true)" : "]";
    if (letThroughAt)
        text += R"(,"let_through_at":)" + std::to_string(toMilliseconds(*letThroughAt));
    for (const char *lead = R"(,"statuses":[[)"; const auto &[time, status] : statuses)
        text.append(std::exchange(lead, ",["))
            .append(std::to_string(toMilliseconds(time)))
            .append(",\"")
            .append(status)
            .append("\"]");
    return {text + (statuses.empty() ? "}" : "]}")};
}

CountNote CountNote::in(const Entry &row)
{
    const json::Value object = valueOf(row.countedAs);
    CountNote note{.signature = object["counters"].integer().value_or(0),
                   .isLeftToAgent = object["left_to_agent"].isTrue()};
    for (const json::Value &each : object["marks"].items()) {
        if (const std::span<const json::Value> item = each.items(); item.size() >= 3)
            note.marks.push_back(
                {item[0].integer().value_or(0),
                 {item[1].integer().value_or(0), item[2].isTrue() ? Truth::Yes : Truth::TypeInDoubt,
                  item.size() > 3 ? std::optional(Decimal::fromText(std::string(item[3].text())))
                                  : std::nullopt}});
    }
    for (const json::Value &id : object["earlier"].items())
        note.earlierRows.push_back(EntryId(id.integer().value_or(0)));
    if (const std::optional<std::int64_t> time = object["let_through_at"].integer())
        note.letThroughAt = fromMilliseconds(*time);
    for (const json::Value &each : object["statuses"].items()) {
        if (const std::span<const json::Value> item = each.items(); item.size() == 2)
            note.statuses.push_back({fromMilliseconds(item[0].integer().value_or(0)),
                                     nameOf(storedEnum<Status>(item[1].text()).value_or(Status::NoResult))});
    }
    return note;
}

void CountNote::applyTo(const Counters &counters, CountMarks &others) const
{
    others.resize(counters.all().size());
    for (std::size_t i = 0; i < others.size(); ++i) {
        const auto noted =
            std::ranges::find(marks, counters.all()[i].key, &std::pair<std::int64_t, CountMark>::first);
        if (noted != marks.end())
            others[i] = noted->second;
        else if (isCompleteFor(counters))
            others[i].counts = Truth::No;
    }
}

Timestamp endOf(const Entry &row, const CountNote &note)
{
    return note.letThroughAt.value_or(row.time)
           + Milliseconds(std::clamp<std::int64_t>(row.durationMs.value_or(0), 0, 1'000'000'000'000));
}

void noteStatusChange(const Entry &before, Entry &after, Timestamp time)
{
    if (!after.decision || after.status == before.status)
        return;
    CountNote note = CountNote::in(after);
    if (note.statuses.empty() && !isUnfinished(before.status))
        note.statuses.push_back({endOf(before, note), nameOf(before.status)});
    if (note.statuses.empty() && time == endOf(after, note))
        return;
    note.statuses.push_back({time, nameOf(after.status)});
    after.countedAs = note.text();
}

CountMarks marksOfRow(const Decider &decider, const Entry &row, const CountNote &note, const Facts &facts)
{
    CountMarks marks =
        note.isCompleteFor(decider.counters()) ? CountMarks() : decider.prepare(callOf(row), facts).marks;
    note.applyTo(decider.counters(), marks);
    return marks;
}

Call callOf(const Entry &entry)
{
    return {entry.function,           valueOf(entry.input),      entry.caller.value_or(""),
            tagsIn(entry.callerTags), entry.target.value_or(""), tagsIn(entry.targetTags),
            entry.cwd.value_or(""),   entry.session.value_or("")};
}

Truth wasLetThrough(const Entry &row, const CountNote &note)
{
    if (row.status == Status::Waiting)
        return note.isLeftToAgent ? Truth::TypeInDoubt : Truth::No;
    const bool wasNeverAnswered = row.status == Status::NoResult && row.decision == Action::Ask
                                  && row.enforced == true && !row.answeredBy;
    return row.kind != Kind::Call || row.status == Status::Denied || wasNeverAnswered ? Truth::No
                                                                                      : Truth::Yes;
}

std::string sessionKeyOf(const Entry &row)
{
    const OptionalText &agent = row.kind == Kind::Admin ? row.target : row.caller;
    return row.session.value_or("").empty() ? "agent " + agent.value_or("") : "session " + *row.session;
}

} // namespace tw
