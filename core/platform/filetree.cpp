#include "core/platform/filetree.h"

#include "core/platform/file.h"

#include <QFile>

#include <filesystem>

namespace tw {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostTreeFiles = 10'000;
constexpr std::uintmax_t mostTreeBytes = std::uintmax_t(128) << 20;

Result<> addTreeFile(FileTree &files, const fs::path &root, const std::string &name, std::uintmax_t &bytes)
{
    std::error_code error;
    const fs::file_status status = fs::symlink_status(root / name, error);
    if (fs::is_symlink(status)) {
        files[name] = {TreeFile::Type::Link, fs::read_symlink(root / name, error)};
        return {};
    }
    if (!fs::is_regular_file(status))
        return invalid(quote(name) + " is neither a file, a folder nor a link");
    bytes += fs::file_size(root / name, error);
    if (bytes > mostTreeBytes || files.size() >= mostTreeFiles)
        return fail(ErrorCode::TooLarge, "the folder is larger than the limit of 128 MiB or 10,000 files");
    TW_ASSIGN(std::string content, readFileBytes(root / name).within(quote(name)));
    const bool isProgram = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    files[name] = {isProgram ? TreeFile::Type::Program : TreeFile::Type::Plain, std::move(content),
                   (status.permissions() & fs::perms::others_read) == fs::perms::none};
    return {};
}

/// Clears the way to a file, taking out anything but real folders.
void makeWayFor(const fs::path &root, const fs::path &name)
{
    fs::path reached = root;
    for (const fs::path &step : name.parent_path()) {
        if (!fs::is_directory(fs::symlink_status(reached /= step))) {
            fs::remove(reached);
            fs::create_directory(reached);
        }
    }
    fs::remove_all(root / name);
}

} // namespace

Result<FileTree> readFileTree(const std::string &folder, std::initializer_list<std::string_view> passedOver,
                              const Strings &anyway)
{
    const fs::path root(folder);
    FileTree files;
    std::uintmax_t bytes = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator it(root, error), end; !error && it != end; it.increment(error)) {
        if (isOneOf(it->path().filename().string(), passedOver))
            it.disable_recursion_pending();
        else if (std::error_code gone; !fs::is_directory(it->symlink_status(gone)))
            TW_TRY(addTreeFile(files, root, it->path().lexically_relative(root), bytes));
    }
    if (error)
        return fail(ErrorCode::Storage, folder + " cannot be read: " + error.message());
    for (const std::string &name : anyway) {
        if (!files.contains(name) && isNameTaken(root / name))
            TW_TRY(addTreeFile(files, root, name, bytes));
    }
    return files;
}

Result<> writeFileTree(const std::string &folder, const FileTree &files, const Strings &obsolete)
try {
    fs::create_directories(folder);
    for (const std::string &name : obsolete) {
        makeWayFor(folder, name);
        std::error_code notEmpty;
        for (fs::path parent = fs::path(name).parent_path();
             !parent.empty() && fs::remove(folder / parent, notEmpty);)
            parent = parent.parent_path();
    }
    for (const auto &[name, file] : files) {
        makeWayFor(folder, name);
        const fs::path path = fs::path(folder) / name;
        if (file.type == TreeFile::Type::Link) {
            fs::create_symlink(file.bytes, path);
            continue;
        }
        QFile output(path);
        if (!output.open(QIODevice::WriteOnly) || output.write(file.bytes.data(), std::ssize(file.bytes)) < 0
            || !output.flush())
            return fail(ErrorCode::Storage,
                        "cannot write " + path.string() + ": " + output.errorString().toStdString());
        if (file.type == TreeFile::Type::Program)
            fs::permissions(path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                            fs::perm_options::add);
        if (file.isPrivate)
            fs::permissions(path, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove);
    }
    return {};
} catch (const fs::filesystem_error &error) {
    return fail(ErrorCode::Storage, "cannot write " + error.path1().string() + ": " + error.code().message());
}

} // namespace tw
