#include "core/agents/histories/historyfollower.h"

#include "core/platform/clock.h"
#include "core/store/rules/rulestore.h"
#include "core/store/store.h"

using namespace std::chrono_literals;

namespace tw {

/// All files now and then, and in between only those that changed lately.
std::vector<FoundHistory> HistoryFollower::candidates()
{
    std::vector<FoundHistory> files;
    const auto start = std::chrono::steady_clock::now();
    if (start < m_nextScan) {
        for (const Followed *file : m_open) {
            if (file->open)
                files.push_back(examineHistory(file->seen.path, false));
        }
        return files;
    }
    for (const std::string &path : m_paths)
        std::ranges::move(findHistories(path).value_or(std::vector<FoundHistory>()),
                          std::back_inserter(files));
    // However many files there are, scanning takes a thousandth of the time, or a fiftieth while agents are
    // at work.
    const bool isIdle = now() - m_lastChange > 1min;
    m_nextScan = start + (isIdle ? 1000 : 50) * (std::chrono::steady_clock::now() - start);
    return files;
}

/// An open file keeps the calls that wait for their results, so as many stay open as a person has sessions
/// going.
void HistoryFollower::closeQuietFiles()
{
    constexpr std::ptrdiff_t mostOpen = 32;
    std::erase_if(m_open, [](const Followed *file) { return !file->open; });
    if (std::ssize(m_open) <= mostOpen)
        return;
    std::ranges::sort(m_open, std::greater(), [](const Followed *file) { return file->seen.modified; });
    for (Followed *file : std::span(m_open).subspan(mostOpen))
        file->open.reset();
    m_open.resize(mostOpen);
}

Result<MergeCounts> HistoryFollower::poll(Store &store)
{
    MergeCounts counts;
    bool hasSettings = false;
    const bool isFirstLook = !m_hasLooked;
    for (const FoundHistory &present : candidates()) {
        // After the first look, a file that turns up is new, however old its time.
        if (isFirstLook && present.modified < m_since)
            m_files.emplace(present.path, Followed{present});
        Followed &file = m_files[present.path];
        if (present.size != file.seen.size || present.modified != file.seen.modified) {
            m_lastChange = now();
            if (!std::exchange(hasSettings, true)) {
                TW_ASSIGN(const Rules rules, RuleStore(store).load());
                m_scrubber = Scrubber(rules.settingsInForce());
            }
            if (const Result<> read = readChanges(store, file, present, counts); !read) {
                file = {};
                return fail(read.error());
            }
            closeQuietFiles();
        }
    }
    m_hasLooked = true;
    return counts;
}

Result<> HistoryFollower::readChanges(Store &store, Followed &file, const FoundHistory &present,
                                      MergeCounts &counts)
{
    if (!file.open || !file.open->canReadOn() || present.inode != file.seen.inode
        || present.size < file.seen.size) {
        TW_ASSIGN(const std::optional<ImportMark> mark, ImportMarks(store).of(present.path));
        file.open = std::make_unique<HistoryFile>(
            present.path, m_scrubber, [this](ImportedCall call) { m_calls.push_back(std::move(call)); },
            true);
        if (mark)
            file.open->resumeAt(*mark);
    }
    file.seen = present;
    if (std::ranges::count(m_open, &file) == 0)
        m_open.push_back(&file);

    Result<> written;
    const auto writeAtLeast = [&](std::size_t calls) {
        if (written && m_calls.size() >= calls)
            written = CallLog(store).merge(std::exchange(m_calls, {}), counts);
        return written && !store.stopToken().stop_requested();
    };
    // A file that is no history, or is half written, is tried again when it next changes.
    const bool isRead = file.open->read([&](std::int64_t) { return writeAtLeast(200); }).has_value();
    if (writeAtLeast(1)) {
        ImportMark mark = markOf(present, *file.open, m_scrubber);
        // A reply or a result may still be to come, so an import must look at the file again.
        mark.file.modified = {};
        return isRead && mark.endHash != 0 ? ImportMarks(store).set({{present.path, mark}}) : Result<>();
    }
    m_calls.clear();
    return written ? cancelled() : written;
}

} // namespace tw
