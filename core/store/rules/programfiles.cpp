#include "core/store/rules/programfiles.h"

#include "core/platform/system.h"
#include "core/platform/textreader.h"

namespace tw {
namespace {

Strings programFilesOf(const StoreFolder &folder)
{
    if (isKnownAbsent(folder.programs()))
        return {};
    std::int64_t mostEntries = 10'000;
    Strings paths = localFileSystem().glob(folder.programs(), "*", mostEntries);
    std::erase_if(paths, [](const std::string &path) {
        return !path.ends_with(".yaml") && !path.ends_with(".yml") && !path.ends_with(".json");
    });
    std::ranges::sort(paths);
    return paths;
}

Result<std::shared_ptr<const effects::Knowledge>> readKnowledge(const StoreFolder &folder)
{
    if (isKnownAbsent(folder.programs()))
        return effects::Knowledge::builtIn();
    TW_TRY(checkReadable(folder.programs()));
    constexpr std::size_t largestFile = 1 << 20;
    std::vector<effects::KnowledgeFile> files;
    for (const std::string &path : programFilesOf(folder)) {
        TW_ASSIGN(std::string text, readTextFile(path, largestFile));
        files.push_back({path, std::move(text)});
    }
    return effects::Knowledge::withFiles(files);
}

} // namespace

void addKnowledgeOf(const StoreFolder &folder, Rules &rules)
{
    rules.storeFolder = folder.path();
    if (const auto knowledge = readKnowledge(folder))
        rules.knowledge = *knowledge;
    else
        rules.knowledgeProblem = knowledge.error().within("no call can be decided");
}

std::string stampOfProgramFiles(const StoreFolder &folder)
{
    std::string stamp;
    for (const std::string &path : programFilesOf(folder)) {
        const FileStatus status = statusOfFile(path);
        stamp += path + ' ' + std::to_string(status.size) + ' '
                 + std::to_string(toMilliseconds(status.modified)) + '\n';
    }
    return stamp;
}

} // namespace tw
