#include "core/agents/hooks/catchup.h"

#include "core/json/parse.h"
#include "core/platform/clock.h"
#include "core/platform/livedatabase.h"
#include "core/store/trail/calllog.h"

#include <QFile>
#include <QFileInfo>

namespace tw {

Result<> catchUpWithHistory(Gate &gate, const CodingAgent &agent, const std::string &path, bool takesReplies)
{
    // The agent waits for this, so it reads only as much as a long turn writes.
    constexpr qint64 mostBytes = 4 << 20;
    QFile file(QFile::decodeName(path.c_str()));
    if (!path.ends_with(".jsonl") || !QFileInfo(file).isFile() || !checkNotLiveDatabase(path)
        || !file.open(QIODevice::ReadOnly))
        return {};
    const json::Value first =
        json::parseStored(file.readLine(mostBytes).toStdString()).value_or(json::Value());
    file.seek(std::max(file.pos(), file.size() - mostBytes));
    const std::string rest = file.read(mostBytes).toStdString();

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
