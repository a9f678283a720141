#include "core/agents/hooks/catchup.h"

#include "core/json/parse.h"
#include "core/platform/clock.h"
#include "core/platform/file.h"
#include "core/platform/textreader.h"
#include "core/store/trail/calllog.h"

namespace tw {
namespace {

Result<std::string> firstLineOf(const std::string &path, std::size_t maxBytes)
{
    TW_ASSIGN(TextReader reader, TextReader::open(path));
    TW_ASSIGN(const std::optional<TextReader::Line> line, reader.readLine(maxBytes));
    return std::string(line ? line->text : "");
}

} // namespace

Result<> catchUpWithHistory(Gate &gate, const CodingAgent &agent, const std::string &path, bool takesReplies)
{
    // The agent waits for this, so it reads only as much as a long turn writes.
    constexpr std::int64_t mostBytes = 4 << 20;
    if (!path.ends_with(".jsonl") || !isRegularFile(path))
        return {};
    const std::string firstLine = firstLineOf(path, mostBytes).value_or("");
    const json::Value first = json::parseStored(firstLine).value_or(json::Value());
    const std::int64_t start =
        std::max<std::int64_t>(std::ssize(firstLine) + 1, statusOfFile(path).size - mostBytes);
    const std::string rest = readFileBytes(path, start, mostBytes).value_or("");

    TW_TRY(gate.decider());
    std::vector<ImportedCall> calls;
    const auto keep = [&](ImportedCall call) {
        if (call.entry.kind == Kind::Call || (takesReplies && call.entry.kind == Kind::Reply))
            calls.push_back(std::move(call));
    };
    const std::unique_ptr<HistoryReader> reader =
        agent.historyReader(first, {gate.scrubber(), keep, path, now()});
    if (!reader || !reader->canSkip())
        return {};
    std::ignore = reader->read(first);
    for (const std::string_view line : splitLines(rest)) {
        if (Result<json::Value> record = json::parseStored(line))
            std::ignore = reader->read(std::move(*record));
    }
    return CallLog(gate.store()).complete(calls);
}

} // namespace tw
