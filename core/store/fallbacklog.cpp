#include "core/store/fallbacklog.h"

#include "core/audit/entryformat.h"
#include "core/json/parse.h"
#include "core/text/textreader.h"

#include <QRandomGenerator>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace tw {
namespace {

constexpr std::int64_t maxFallbackLogBytes = 16 << 20;
constexpr off_t preallocatedBytes = 256 << 10;
constexpr std::size_t maxFallbackFieldBytes = 4096;

FileDescriptor openForAppending(const std::string &path)
{
    return FileDescriptor(::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
}

} // namespace

std::string FallbackSummary::describe() const
{
    return (isFull ? "At least " : "") + counted(calls, "call") + " could not be recorded"
           + (calls == 1 ? ", " : ", the last ") + formatAge(lastTime) + ": " + lastCause;
}

void FallbackLog::preallocate() const
{
    struct stat status {};
    if (::stat(m_path.c_str(), &status) == 0 && status.st_blocks > 0)
        return;
    if (rlimit fileSize{};
        ::getrlimit(RLIMIT_FSIZE, &fileSize) == 0 && fileSize.rlim_cur >= preallocatedBytes)
        ::fallocate(openForAppending(m_path).get(), FALLOC_FL_KEEP_SIZE, 0, preallocatedBytes);
}

std::string FallbackLog::lineOf(Entry entry)
{
    // Import tells equal calls in the same millisecond apart by their ids.
    entry.id = EntryId(QRandomGenerator::system()->generate());
    visitFields(entry, []<class T>(std::string_view, T &field) {
        if constexpr (std::same_as<T, std::string>) {
            field = shortened(field, maxFallbackFieldBytes);
        } else if constexpr (std::same_as<T, OptionalText>) {
            if (field)
                field = shortened(*field, maxFallbackFieldBytes);
        } else if constexpr (std::same_as<T, std::optional<JsonText>>) {
            if (field && field->text.size() > maxFallbackFieldBytes)
                field.reset();
        }
    });
    // The line feed in front ends a line that a full disk has cut off.
    return '\n' + toJsonLine(entry) + '\n';
}

void FallbackLog::append(std::string_view line) const
{
    const FileDescriptor file = openForAppending(m_path);
    ::flock(file.get(), LOCK_SH);
    if (::lseek(file.get(), 0, SEEK_END) < maxFallbackLogBytes
        && ::write(file.get(), line.data(), line.size()) > 0)
        ::fdatasync(file.get());
}

std::int64_t FallbackLog::size() const
{
    struct stat status {};
    return ::stat(m_path.c_str(), &status) == 0 ? status.st_size : 0;
}

std::optional<FallbackSummary> FallbackLog::summary() const
{
    const std::string text = readTextFile(m_path, 2 * maxFallbackLogBytes).value_or("");
    FallbackSummary summary{.isFull = std::ssize(text) >= maxFallbackLogBytes};
    std::string_view last;
    for (const std::string_view line : splitLines(text)) {
        summary.calls += line.empty() ? 0 : 1;
        last = line.ends_with('}') ? line : last;
    }
    const json::Value call = json::parseStored(last).value_or(json::Value());
    summary.lastTime = parseTimestamp(call["time"].text()).value_or(now());
    summary.lastCause = call["reason"].text();
    return summary.calls > 0 ? std::optional(summary) : std::nullopt;
}

Result<bool> FallbackLog::clearIfSizeIs(std::int64_t bytes) const
{
    const FileDescriptor file = openForAppending(m_path);
    ::flock(file.get(), LOCK_EX);
    if (size() != bytes)
        return false;
    if (::ftruncate(file.get(), 0) != 0)
        return systemFailure("cannot empty " + m_path);
    preallocate();
    return true;
}

} // namespace tw
