#include "core/agents/histories/historyformat.h"
#include "core/json/objectreader.h"
#include "core/json/write.h"

#include <map>

namespace tw {
namespace {

Result<Timestamp> readTime(const json::Value &value)
{
    if (const auto time = parseTimestamp(value.text()))
        return *time;
    if (value.isNull())
        return invalidField("time", "is required");
    if (parseTimestamp(value.text(), Zone::Utc))
        return invalidField("time",
                            quote(value.text()) + " has no time zone; add Z or an offset such as +01:00");
    return invalidField("time", shortened(json::write(value), 60)
                                    + " is not a time such as \"2026-03-01T09:30:00Z\"");
}

Status impliedStatus(const Entry &entry)
{
    if (entry.decision == Action::Deny && entry.enforced != false)
        return Status::Denied;
    if (entry.error || entry.exitCode.value_or(0) != 0)
        return Status::Error;
    return entry.result || entry.exitCode ? Status::Ok : Status::NoResult;
}

class ToolwardenReader : public HistoryReader {
public:
    explicit ToolwardenReader(const HistoryContext &context)
        : m_scrubber(context.scrubber)
        , m_sink(context.sink)
    {
    }

    Result<> read(json::Value record) override
    {
        Entry entry{.source = importSource};
        json::ObjectReader reader(record);
        visitFields(entry, [&]<class T>(std::string_view name, T &field) {
            if constexpr (std::same_as<T, std::optional<JsonText>>)
                field =
                    name == "result" || name == "counted_as" ? std::nullopt : m_scrubber.json(record[name]);
            else if constexpr (!std::same_as<T, Timestamp> && !std::same_as<T, std::optional<EntryId>>)
                name == "function" ? reader.require(name, field) : reader.read(name, field);
        });
        TW_TRY(reader.finishIgnoringUnknown());
        if (trimmed(entry.function).empty())
            return invalidField("function", "must not be blank");
        if (!m_scrubber.keeps(entry.kind))
            return {};
        Outcome scrubbed = m_scrubber.outcomeOf({.result = record["result"], .error = entry.error});
        entry.result = std::move(scrubbed.result);
        entry.error = std::move(scrubbed.error);
        if (!entry.secretsInOutput && entry.kind == Kind::Call)
            entry.secretsInOutput = std::move(scrubbed.secrets);
        // An export shows effects for a call that was never judged too, which are worked out again when
        // needed.
        if (!entry.decision)
            entry.effects.reset();
        TW_ASSIGN(entry.time, readTime(record["time"]));
        for (const std::optional<JsonText> *tags : {&entry.callerTags, &entry.targetTags}) {
            if (*tags && !(*tags)->text.starts_with('['))
                return invalidField(tags == &entry.callerTags ? "caller_tags" : "target_tags",
                                    "must be a list");
        }
        // A file must not be able to pass a change off as one that was made here.
        if (entry.kind == Kind::Admin)
            entry.source = importSource;
        if (entry.callId == "")
            entry.callId.reset();
        if (record["status"].isNull())
            entry.status = impliedStatus(entry);
        // Whatever was running when the file was written will never report to this store.
        if (isUnfinished(entry.status))
            entry.status = Status::NoResult;
        m_scrubber.scrub(entry);

        const std::size_t twins = countTwins(entry, record["id"].integer());
        m_sink({std::move(entry), ImportedCall::Match::ByContent, twins});
        return {};
    }

private:
    /// Equal calls in the same millisecond are told apart by their row ids. An export is in time order,
    /// so only the current millisecond needs remembering.
    std::size_t countTwins(const Entry &entry, std::optional<std::int64_t> rowId)
    {
        if (!rowId || entry.callId)
            return 0;
        if (std::exchange(m_twinTime, entry.time) != entry.time || m_rowIds.size() > 100'000)
            m_rowIds.clear();
        const std::size_t content =
            StringHash()(entry.function + '\0' + entry.caller.value_or("") + '\0' + entry.target.value_or("")
                         + '\0' + entry.session.value_or("") + '\0' + (entry.input ? entry.input->text : ""));
        std::map<std::int64_t, std::size_t> &twins = m_rowIds[content];
        return twins.try_emplace(*rowId, twins.size()).first->second;
    }

    const Scrubber &m_scrubber;
    std::function<void(ImportedCall)> m_sink;
    Timestamp m_twinTime;
    std::map<std::size_t, std::map<std::int64_t, std::size_t>> m_rowIds;
};

} // namespace

std::unique_ptr<HistoryReader> toolwardenHistoryReader(const json::Value &firstRecord,
                                                       const HistoryContext &context)
{
    return firstRecord["function"].isString() ? std::make_unique<ToolwardenReader>(context) : nullptr;
}

} // namespace tw
