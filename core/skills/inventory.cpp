#include "core/skills/inventory.h"

#include "core/agents/codingagent.h"
#include "core/audit/entry.h"
#include "core/effects/paths.h"
#include "core/platform/folders.h"
#include "core/platform/system.h"
#include "core/platform/textreader.h"
#include "core/skills/manifest.h"
#include "core/skills/skillfiles.h"
#include "core/store/search/auditsearch.h"
#include "core/store/state/skillstore.h"

namespace tw {
namespace {

bool holdsSkill(const std::string &folder)
{
    return isRegularFile(folder + "/SKILL.md");
}

/// Some agents group their skills in folders, so there may be two levels.
void findSkillsIn(const std::string &folder, int levels, std::vector<KnownSkill> &skills)
{
    for (const std::string &path : foldersIn(folder)) {
        if (holdsSkill(path) && std::ranges::count(skills, path, &KnownSkill::path) == 0)
            skills.push_back({path.substr(path.rfind('/') + 1), path});
        else if (!holdsSkill(path) && levels > 1)
            findSkillsIn(path, levels - 1, skills);
    }
}

/// The home folder, the present one and those of recent calls, each with the work tree that holds it.
Strings foldersThatMayHaveSkills(Store &store)
{
    Strings starts = AuditSearch(store).recentValues(queryField("project")).value_or(Strings());
    starts.push_back(workingFolder());
    Strings folders{homeFolder()};
    for (const std::string &start : starts) {
        if (!start.starts_with('/'))
            continue;
        addOnce(folders, start);
        PathResolver resolver(localFileSystem(), start);
        for (const std::string &project : resolver.foldersOf(Anchor::Project))
            addOnce(folders, project);
    }
    return folders;
}

void lookInto(KnownSkill &skill)
{
    if (holdsSkill(skill.path)) {
        const auto manifest =
            SkillManifest::parse(readTextFile(skill.path + "/SKILL.md", 1 << 22).value_or(""), skill.name);
        skill.description = manifest ? manifest->description : "SKILL.md: " + manifest.error().message;
    }
    if (skill.record) {
        // Files that cannot be read count as changed.
        const SkillFiles present =
            readInstalledFiles(skill.path, skill.record->shipped).value_or(SkillFiles());
        skill.changedFiles = changedPaths(skill.record->files, fingerprintsOf(present));
    }
}

} // namespace

std::string skillsFolderFor(const std::string &choice)
{
    const Result<const CodingAgent *> agent = findCodingAgent(choice);
    const std::string folder = choice.empty() ? homeFolder() + "/.agent/skills"
                               : agent        ? (*agent)->folder() + "/skills"
                                              : choice;
    return cleanedPath(absolutePath(folder));
}

SkillState KnownSkill::state() const
{
    if (!record)
        return SkillState::Unconsented;
    if (!fileExists(path))
        return SkillState::Missing;
    return record->unfinished     ? SkillState::Incomplete
           : changedFiles.empty() ? SkillState::Installed
                                  : SkillState::Changed;
}

std::string KnownSkill::warning() const
{
    std::string changes =
        changedFiles.empty() ? "" : "changed since consent: " + shortened(joined(changedFiles, ", "), 300);
    switch (state()) {
    case SkillState::Unconsented:
        return path.empty() ? "only seen in the audit trail" : "";
    case SkillState::Missing:
        return "its folder is gone";
    case SkillState::Incomplete:
        return std::string(nameOf(record->unfinished->phase)) + " stopped after "
               + grouped(record->unfinished->done) + " of "
               + counted(std::ssize(record->unfinished->commands), "command")
               + (changes.empty() ? "" : "; " + changes);
    default:
        return changes;
    }
}

Result<std::vector<KnownSkill>> locateSkills(Store &store)
{
    TW_ASSIGN(const std::vector<SkillRecord> records, SkillStore(store).all());
    std::vector<KnownSkill> skills;
    std::ranges::transform(records, std::back_inserter(skills), [](const SkillRecord &record) {
        return KnownSkill{record.name, record.path, record};
    });
    for (const CodingAgent *agent : codingAgents())
        findSkillsIn(skillsFolderFor(agent->about.id), 2, skills);
    for (const std::string &root : foldersThatMayHaveSkills(store)) {
        findSkillsIn(root + "/.agent/skills", 1, skills);
        findSkillsIn(root + "/.agents/skills", 2, skills);
        for (const CodingAgent *agent : codingAgents())
            findSkillsIn(root + "/." + agent->about.id + "/skills", 2, skills);
    }
    std::ranges::stable_sort(skills, {}, &KnownSkill::name);
    return skills;
}

Result<KnownSkill> locateSkill(Store &store, const std::string &name,
                               const std::optional<std::string> &folder)
{
    TW_ASSIGN(std::vector<KnownSkill> skills, locateSkills(store));
    if (folder)
        findSkillsIn(skillsFolderFor(*folder), 1, skills);
    std::erase_if(skills, [&](const KnownSkill &skill) {
        return skill.name != name || (folder && !skill.path.starts_with(skillsFolderFor(*folder) + '/'));
    });
    if (skills.size() == 1)
        return skills.front();
    if (skills.empty())
        return fail(ErrorCode::NotFound, "there is no skill " + quote(name));
    return invalid(quote(name) + " is in " + skills[0].path + " and in " + skills[1].path
                   + "; choose its folder with --in");
}

Result<std::vector<KnownSkill>> surveySkills(Store &store)
{
    TW_ASSIGN(std::vector<KnownSkill> skills, locateSkills(store));
    std::ranges::for_each(skills, lookInto);
    TW_ASSIGN(const auto counts, SkillStore(store).callCounts());
    for (const auto &[name, calls] : counts) {
        if (std::ranges::count(skills, name, &KnownSkill::name) == 0)
            skills.push_back({name});
    }
    for (KnownSkill &skill : skills)
        skill.calls = counts.contains(skill.name) ? counts.at(skill.name) : 0;
    return skills;
}

json::Object toJson(const KnownSkill &skill)
{
    const auto &record = skill.record;
    return {{"name", skill.name},
            {"state", nameOf(skill.state())},
            {"path", known(skill.path)},
            {"description", known(skill.description)},
            {"source", known(record ? record->source : "")},
            {"consented_by", known(record ? record->consentedBy : "")},
            {"consented_at", known(record ? formatTimestamp(record->consentedAt) : "")},
            {"changed_files", skill.changedFiles},
            {"calls", skill.calls}};
}

} // namespace tw
