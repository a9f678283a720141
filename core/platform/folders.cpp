#include "core/platform/folders.h"

namespace tw {
namespace {

Strings wholePathsOf(const QFileInfoList &entries)
{
    Strings paths;
    for (const QFileInfo &entry : entries)
        paths.push_back(entry.absoluteFilePath().toStdString());
    return paths;
}

} // namespace

Strings filesMatching(const std::string &pattern)
{
    const QFileInfo place(QString::fromStdString(pattern));
    return wholePathsOf(place.dir().entryInfoList({place.fileName()}, QDir::Files, QDir::Name));
}

Strings foldersIn(const std::string &folder)
{
    return wholePathsOf(
        QDir(QString::fromStdString(folder)).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot));
}

Result<Strings> filesUnder(const std::string &folder,
                           const std::function<bool(const std::filesystem::path &)> &isWanted)
{
    Strings paths;
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator
             it(folder, std::filesystem::directory_options::skip_permission_denied, error),
         end;
         !error && it != end; it.increment(error)) {
        if (std::error_code unreadable; isWanted(it->path()) && it->is_regular_file(unreadable))
            paths.push_back(it->path());
    }
    if (error)
        return fail(ErrorCode::Storage, error.message());
    return paths;
}

void createFoldersFor(const std::string &file)
{
    std::error_code reportedByWrite;
    std::filesystem::create_directories(std::filesystem::path(file).parent_path(), reportedByWrite);
}

} // namespace tw
