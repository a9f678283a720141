#include "core/platform/updatablefolder.h"

#include <functional>

namespace tw {
namespace {

Result<> changingFiles(const std::function<void()> &work)
try {
    work();
    return {};
} catch (const std::filesystem::filesystem_error &error) {
    return fail(ErrorCode::Storage,
                "cannot change " + error.path1().string() + ": " + error.code().message());
}

} // namespace

namespace fs = std::filesystem;

UpdatableFolder::UpdatableFolder(const std::string &path)
    : m_path(path)
    , m_previous(m_path.parent_path() / ".toolwarden" / m_path.filename() / "previous")
    , m_stopped(m_previous.parent_path() / "stopped")
{
}

bool UpdatableFolder::hasStoppedUpdate() const
{
    std::error_code unreadable;
    return fs::exists(m_stopped, unreadable);
}

Result<> UpdatableFolder::beginUpdate(bool resume) const
{
    return changingFiles([&] {
        if (!resume) {
            fs::remove_all(m_stopped);
            fs::create_directories(m_stopped.parent_path());
            fs::copy(fs::canonical(m_path), m_stopped,
                     fs::copy_options::recursive | fs::copy_options::copy_symlinks);
        }
        fs::rename(m_path, m_previous);
        fs::rename(m_stopped, m_path);
    });
}

Result<> UpdatableFolder::finishUpdate() const
{
    return changingFiles([&] {
        // Renamed first, so that half of the previous files can never be brought back.
        if (fs::exists(fs::symlink_status(m_previous)))
            fs::rename(m_previous, m_stopped);
        fs::remove_all(m_previous.parent_path());
        std::error_code usedByAnother;
        fs::remove(m_previous.parent_path().parent_path(), usedByAnother);
    });
}

Result<> UpdatableFolder::abandonUpdate() const
{
    return changingFiles([&] {
        if (!fs::exists(fs::symlink_status(m_previous)))
            return;
        if (fs::exists(m_path))
            fs::rename(m_path, m_stopped);
        fs::rename(m_previous, m_path);
    });
}

Result<> UpdatableFolder::remove() const
{
    TW_TRY(changingFiles([&] { fs::remove_all(m_path); }));
    return finishUpdate();
}

} // namespace tw
