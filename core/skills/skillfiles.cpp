#include "core/skills/skillfiles.h"

#include "core/audit/fileedit.h"
#include "core/base/sha256.h"
#include "core/base/unicode.h"

#include <filesystem>

namespace tw {
namespace {

namespace fs = std::filesystem;

std::string readableForm(const TreeFile &file)
{
    if (file.type == TreeFile::Type::Link)
        return "a link to " + file.bytes;
    const bool isText = file.bytes.find('\0') == std::string::npos && file.bytes.size() < 1 << 20;
    return (file.type == TreeFile::Type::Program ? "(can be run)\n" : "")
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
        } else if (found != files.end() && found->second.type == TreeFile::Type::Link) {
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
    TW_ASSIGN(SkillFiles files, readFileTree(folder, {".git"}));
    for (const auto &[name, file] : files) {
        if (file.type == TreeFile::Type::Link && !resolveWithin(files, name))
            return invalid("the link " + quote(name) + " leads outside the skill's folder, to "
                           + quote(file.bytes));
    }
    return files;
}

Result<SkillFiles> readInstalledFiles(const std::string &folder, const Strings &shipped)
{
    return readFileTree(folder, {".git", "__pycache__", "node_modules", ".venv", "venv"}, shipped);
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
        const std::string note = file.type == TreeFile::Type::Link
                                     ? readableForm(file)
                                     : formatBytes(std::ssize(file.bytes))
                                           + (file.type == TreeFile::Type::Program ? ", can be run" : "");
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
