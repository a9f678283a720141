#include "core/platform/livedatabase.h"

#include <filesystem>
#include <mutex>

namespace tw {
namespace {

struct LivePaths {
    std::mutex mutex;
    std::list<std::string> paths;
};

LivePaths &livePaths()
{
    // Never freed, since a program that uses the library may hold a store in a static object.
    static auto *const live = new LivePaths;
    return *live;
}

} // namespace

LiveDatabase::LiveDatabase(std::string path)
{
    const std::scoped_lock lock(livePaths().mutex);
    m_entry = livePaths().paths.insert(livePaths().paths.end(), std::move(path));
}

LiveDatabase::~LiveDatabase()
{
    const std::scoped_lock lock(livePaths().mutex);
    livePaths().paths.erase(m_entry);
}

Result<> checkNotLiveDatabase(const std::string &path)
{
    const std::scoped_lock lock(livePaths().mutex);
    for (const std::string &database : livePaths().paths) {
        for (const char *suffix : {"", "-shm", "-wal"}) {
            if (std::error_code missing; std::filesystem::equivalent(path, database + suffix, missing))
                return invalid("is a file of the store itself");
        }
    }
    return {};
}

} // namespace tw
