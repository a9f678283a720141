#include "core/skills/skillfiles.h"

#include "core/audit/fileedit.h"
#include "core/base/sha256.h"
#include "core/base/unicode.h"
#include "core/platform/livedatabase.h"

#include <QFile>

#include <filesystem>

namespace tw {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxSkillFiles = 10'000;
constexpr std::uintmax_t maxSkillBytes = std::uintmax_t(128) << 20;

Result<> addSkillFile(SkillFiles &files, const fs::path &root, const std::string &name, std::uintmax_t &bytes)
{
    std::error_code error;
    const fs::file_status status = fs::symlink_status(root / name, error);
    if (fs::is_symlink(status)) {
        files[name] = {SkillFile::Type::Link, fs::read_symlink(root / name, error)};
        return {};
    }
    if (!fs::is_regular_file(status))
        return invalid(quote(name) + " is neither a file, a folder nor a link");
    bytes += fs::file_size(root / name, error);
    if (bytes > maxSkillBytes || files.size() >= maxSkillFiles)
        return fail(ErrorCode::TooLarge, "the skill is larger than the limit of 128 MiB or 10,000 files");
    TW_TRY(checkNotLiveDatabase(root / name).within(quote(name)));
    QFile file(root / name);
    if (!file.open(QIODevice::ReadOnly))
        return fail(ErrorCode::Storage, quote(name) + " cannot be read: " + file.errorString().toStdString());
    const bool isProgram = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    files[name] = {isProgram ? SkillFile::Type::Program : SkillFile::Type::Plain,
                   file.readAll().toStdString(),
                   (status.permissions() & fs::perms::others_read) == fs::perms::none};
    return {};
}

Result<SkillFiles> readTree(const fs::path &root, std::initializer_list<std::string_view> passedOver)
{
    SkillFiles files;
    std::uintmax_t bytes = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator it(root, error), end; !error && it != end; it.increment(error)) {
        if (isOneOf(it->path().filename().string(), passedOver))
            it.disable_recursion_pending();
        else if (std::error_code gone; !fs::is_directory(it->symlink_status(gone)))
            TW_TRY(addSkillFile(files, root, it->path().lexically_relative(root), bytes));
    }
    if (error)
        return fail(ErrorCode::Storage, root.string() + " cannot be read: " + error.message());
    return files;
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

std::string readableForm(const SkillFile &file)
{
    if (file.type == SkillFile::Type::Link)
        return "a link to " + file.bytes;
    const bool isText = file.bytes.find('\0') == std::string::npos && file.bytes.size() < 1 << 20;
    return (file.type == SkillFile::Type::Program ? "(can be run)\n" : "")
           + (isText ? file.bytes
                     : formatBytes(std::ssize(file.bytes)) + " with SHA-256 "
                           + toHex(Sha256().add(file.bytes).digest()));
}

} // namespace

std::optional<std::string> resolveWithin(const SkillFiles &files, const std::string &path)
{
    fs::path reached;
    std::vector<fs::path> ahead;
    const auto putAhead = [&](const fs::path &steps) {
        ahead.insert(ahead.begin(), steps.begin(), steps.end());
    };
    putAhead(path);
    for (int hops = 0; !ahead.empty();) {
        const fs::path step = ahead.front();
        ahead.erase(ahead.begin());
        if (step == "/" || (step == ".." && reached.empty()) || hops > 40)
            return std::nullopt;
        const auto found = files.find(reached / step);
        if (step == "..") {
            reached = reached.parent_path();
        } else if (found != files.end() && found->second.type == SkillFile::Type::Link) {
            putAhead(found->second.bytes);
            ++hops;
        } else if (step != "." && !step.empty()) {
            reached /= step;
        }
    }
    return reached;
}

Result<SkillFiles> readSourceFiles(const std::string &folder)
{
    TW_ASSIGN(SkillFiles files, readTree(folder, {".git"}));
    for (const auto &[name, file] : files) {
        if (file.type == SkillFile::Type::Link && !resolveWithin(files, name))
            return invalid("the link " + quote(name) + " leads outside the skill's folder, to "
                           + quote(file.bytes));
    }
    return files;
}

Result<SkillFiles> readInstalledFiles(const std::string &folder, const Strings &shipped)
{
    TW_ASSIGN(SkillFiles files, readTree(folder, {".git", "__pycache__", "node_modules", ".venv", "venv"}));
    std::uintmax_t bytes = 0;
    for (const std::string &name : shipped) {
        if (std::error_code gone;
            !files.contains(name) && fs::exists(fs::symlink_status(fs::path(folder) / name, gone)))
            TW_TRY(addSkillFile(files, folder, name, bytes));
    }
    return files;
}

Result<> writeSkillFiles(const std::string &folder, const SkillFiles &files, const Strings &obsolete)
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
        if (file.type == SkillFile::Type::Link) {
            fs::create_symlink(file.bytes, path);
            continue;
        }
        QFile output(path);
        if (!output.open(QIODevice::WriteOnly) || output.write(file.bytes.data(), std::ssize(file.bytes)) < 0
            || !output.flush())
            return fail(ErrorCode::Storage,
                        "cannot write " + path.string() + ": " + output.errorString().toStdString());
        if (file.type == SkillFile::Type::Program)
            fs::permissions(path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                            fs::perm_options::add);
        if (file.isPrivate)
            fs::permissions(path, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove);
    }
    return {};
} catch (const fs::filesystem_error &error) {
    return fail(ErrorCode::Storage, "cannot write " + error.path1().string() + ": " + error.code().message());
}

Strings pathsOf(const SkillFiles &files)
{
    Strings paths;
    std::ranges::transform(files, std::back_inserter(paths), &SkillFiles::value_type::first);
    return paths;
}

Fingerprints fingerprintsOf(const SkillFiles &files)
{
    Fingerprints hashes;
    for (const auto &[name, file] : files)
        hashes[name] = toHex(Sha256().add(std::int64_t(file.type)).add(file.bytes).digest());
    return hashes;
}

Strings changedPaths(const Fingerprints &before, const Fingerprints &after)
{
    Fingerprints differing;
    std::ranges::set_symmetric_difference(before, after, std::inserter(differing, differing.end()));
    Strings paths;
    std::ranges::transform(differing, std::back_inserter(paths), &Fingerprints::value_type::first);
    return paths;
}

std::string listingOf(const SkillFiles &files)
{
    std::string listing;
    for (const auto &[name, file] : files) {
        const std::string note = file.type == SkillFile::Type::Link
                                     ? readableForm(file)
                                     : formatBytes(std::ssize(file.bytes))
                                           + (file.type == SkillFile::Type::Program ? ", can be run" : "");
        listing += visible(joined(Strings{name, "  (", note, ")"}, "")) + '\n';
    }
    return listing;
}

std::string diffOfFiles(const SkillFiles &before, const SkillFiles &after)
{
    std::string diff;
    for (const std::string &name : changedPaths(fingerprintsOf(before), fingerprintsOf(after))) {
        const auto side = [&](const SkillFiles &files) {
            return files.contains(name) ? readableForm(files.at(name)) : "";
        };
        diff += "@@ " + visible(name)
                + (!before.contains(name) ? " (new)\n"
                   : after.contains(name) ? "\n"
                                          : " (removed)\n")
                + withContext(diffLines(side(before), side(after)), 2);
    }
    return diff;
}

} // namespace tw
