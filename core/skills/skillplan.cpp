#include "core/skills/skillplan.h"

#include "core/base/sha256.h"
#include "core/base/unicode.h"
#include "core/platform/folders.h"
#include "core/platform/textreader.h"
#include "core/platform/updatablefolder.h"
#include "core/policy/toolkinds.h"
#include "core/rules/localfacts.h"

#include <filesystem>

namespace tw {
namespace {

namespace fs = std::filesystem;

bool isGitUrl(const std::string &source)
{
    return !fileExists(source + "/SKILL.md")
           && (source.find("://") != std::string::npos || source.ends_with(".git")
               || (source.find('@') < source.find(':') && source.find(':') < source.find('/')));
}

Result<SkillFiles> cloneSkill(const std::string &source, const Supervision &supervision)
{
    const std::string url = source.substr(0, source.find('#'));
    if (url.starts_with("http") && url.find('@') < url.find('/', url.find("//") + 2))
        return invalid("a URL must not hold a user name or password, which would be recorded; use git's "
                       "credential helper");
    const TemporaryFolder clone;
    const fs::path root = clone.path();
    std::string said;
    TW_ASSIGN(const int status,
              runSupervised(
                  {"git", "-c", "protocol.ext.allow=never", "clone", "--quiet", "--depth=1", "--", url, root},
                  {}, {[&](std::string_view text) { said += text; }, supervision.shouldStop}));
    if (status != 0)
        return invalid("git cannot clone it: " + shortened(trimmed(said), 400));

    const std::string inner = resolvedPath(root / source.substr(std::min(url.size() + 1, source.size())));
    if (!(inner + '/').starts_with(resolvedPath(root) + '/') || !fileExists(inner + "/SKILL.md"))
        return invalid(
            "SKILL.md is not there; for a skill in a folder of the repository, add #FOLDER to the URL");
    return readSourceFiles(inner);
}

Result<SkillFiles> fetchSkill(const std::string &source, const Supervision &supervision)
{
    if (isGitUrl(source))
        return cloneSkill(source, supervision);
    if (!fileExists(source + "/SKILL.md"))
        return systemFailure("SKILL.md");
    return readSourceFiles(source);
}

/// However it was saved. A link stands for its target.
std::string textIn(const SkillFiles &files, const std::string &name)
{
    const auto file = files.find(resolveWithin(files, name).value_or(""));
    return file == files.end() ? "" : decodedText(file->second.bytes);
}

Result<> readCommands(SkillPlan &plan)
{
    TW_ASSIGN(plan.commands,
              readLifecycle(textIn(plan.files, "lifecycle.yaml"), plan.phase, plan.manifest.name, plan.path)
                  .within("lifecycle.yaml"));
    // A run goes on where it stopped only if it is the very same run.
    const auto &stopped = plan.record ? plan.record->unfinished : std::nullopt;
    if (stopped && stopped->phase == plan.phase && stopped->commands == plan.commands
        && (plan.isInPlace || stopped->package == plan.packageHash())
        && (plan.phase == SkillPhase::Update ? UpdatableFolder(plan.path).hasStoppedUpdate()
                                             : fileExists(plan.path)))
        plan.done = stopped->done;
    return {};
}

Result<SkillPlan> planFromSource(const std::string &source, const Supervision &supervision)
{
    SkillPlan plan{.source = isGitUrl(source) && !fileExists(source) ? source : resolvedPath(source)};
    TW_ASSIGN(plan.files, fetchSkill(source, supervision).within(source));
    TW_ASSIGN(plan.manifest,
              SkillManifest::parse(textIn(plan.files, "SKILL.md")).within("SKILL.md").within(source));
    return plan;
}

/// It must be possible to look at, and to remove, a skill whose SKILL.md is broken.
Result<SkillPlan> planInPlace(const KnownSkill &skill, SkillPhase phase)
{
    SkillPlan plan{.phase = phase,
                   .source = skill.record ? skill.record->source : "",
                   .path = skill.path,
                   .isInPlace = true,
                   .record = skill.record};
    if (fileExists(skill.path)) {
        TW_ASSIGN(plan.files,
                  readInstalledFiles(skill.path, skill.record ? skill.record->shipped : Strings()));
    }
    const Result<SkillManifest> manifest = SkillManifest::parse(textIn(plan.files, "SKILL.md"), skill.name);
    plan.manifest = manifest ? *manifest : SkillManifest{skill.name, "SKILL.md: " + manifest.error().message};
    return plan;
}

} // namespace

Result<SkillPlan> SkillPlan::install(Store &store, const std::string &source, const std::string &skillsFolder,
                                     const Supervision &supervision)
{
    TW_ASSIGN(SkillPlan plan, planFromSource(source, supervision));
    plan.path = skillsFolder + '/' + plan.manifest.name;
    TW_ASSIGN(const std::vector<KnownSkill> skills, locateSkills(store));
    if (const auto found = std::ranges::find(skills, plan.path, &KnownSkill::path); found != skills.end())
        plan.record = found->record;

    plan.isInPlace = isSameFile(plan.source, plan.path);
    const bool mayReplace =
        plan.record && plan.record->unfinished && plan.record->unfinished->phase == SkillPhase::Install;
    if (isNameTaken(plan.path) && !plan.isInPlace && !mayReplace)
        return fail(ErrorCode::Conflict,
                    plan.path
                        + (plan.record ? " is already installed; update it instead"
                                       : " is already there; review or remove it first"));
    TW_TRY(readCommands(plan).within(source));
    return plan;
}

Result<SkillPlan> SkillPlan::update(const KnownSkill &skill, const std::string &source,
                                    const Supervision &supervision)
{
    const std::string from = !source.empty() || !skill.record ? source : skill.record->source;
    if (from.empty() || !skill.record)
        return invalid(quote(skill.name)
                       + (skill.record ? " was not installed from anywhere; name a source"
                                       : " was never consented to; review it first"));
    TW_ASSIGN(SkillPlan plan, planFromSource(from, supervision));
    if (plan.manifest.name != skill.name)
        return invalid(from + " holds the skill " + quote(plan.manifest.name) + ", not " + quote(skill.name));
    plan.path = skill.path;
    plan.record = skill.record;
    // Update commands may count on what the install commands made.
    const bool wasInstalled =
        fileExists(skill.path)
        && !(skill.record->unfinished && skill.record->unfinished->phase == SkillPhase::Install);
    plan.phase = wasInstalled ? SkillPhase::Update : SkillPhase::Install;

    SkillFiles present = readInstalledFiles(skill.path, skill.record->shipped).value_or(SkillFiles());
    plan.base = wasInstalled ? fingerprintsOf(present) : Fingerprints();
    for (const auto &[name, file] : present) {
        const bool isOwn = std::ranges::count(skill.record->shipped, name) == 0;
        for (fs::path folder = fs::path(name).parent_path(); isOwn && !folder.empty();
             folder = folder.parent_path()) {
            if (plan.files.contains(folder))
                return fail(ErrorCode::Conflict, "the update has a file " + quote(folder.string())
                                                     + ", which would replace the folder that holds "
                                                     + quote(name));
        }
    }
    std::erase_if(present, [&](const auto &file) {
        return !plan.files.contains(file.first) && std::ranges::count(skill.record->shipped, file.first) == 0;
    });
    plan.changes = diffOfFiles(present, plan.files);
    TW_TRY(readCommands(plan).within(from));
    return plan;
}

Result<SkillPlan> SkillPlan::resume(const KnownSkill &skill, const Supervision &supervision)
{
    if (!skill.record || !skill.record->unfinished)
        return invalid(quote(skill.name) + " has nothing to resume");
    const SkillRecord::Unfinished &stopped = *skill.record->unfinished;
    if (stopped.phase == SkillPhase::Update)
        return update(skill, stopped.source, supervision);
    TW_ASSIGN(SkillPlan plan, planInPlace(skill, stopped.phase));
    plan.commands = stopped.commands;
    plan.done = stopped.done;
    return plan;
}

Result<SkillPlan> SkillPlan::remove(const KnownSkill &skill, bool withCommands)
{
    if (!withCommands)
        return SkillPlan{.phase = SkillPhase::Uninstall,
                         .manifest = {skill.name},
                         .path = skill.path,
                         .isInPlace = true,
                         .record = skill.record};
    TW_ASSIGN(SkillPlan plan, planInPlace(skill, SkillPhase::Uninstall));
    TW_TRY(readCommands(plan).within(skill.path));
    return plan;
}

Result<SkillPlan> SkillPlan::review(const KnownSkill &skill)
{
    if (!fileExists(skill.path))
        return fail(ErrorCode::NotFound,
                    "the files of " + quote(skill.name) + " are not in any known skills folder");
    return planInPlace(skill, SkillPhase::Install);
}

std::string SkillPlan::packageHash() const
{
    Sha256 hash;
    for (const Fingerprints &side : {fingerprintsOf(files), base}) {
        for (const auto &[name, fingerprint] : side)
            hash.add(std::ssize(side)).add(std::ssize(name)).add(name).add(fingerprint);
    }
    return toHex(hash.digest());
}

std::string SkillPlan::effectsOf(const std::string &command) const
{
    const Call call{.function = "exec",
                    .input = json::Object{{"command", command}},
                    .targetTags = Strings{kinds::shell},
                    .cwd = path};
    Strings effects;
    for (const Effect &effect : deciderFor({}).effectsOf(call, currentFacts()))
        addOnce(effects, effect.describe());
    return effects.empty() ? "nothing that Toolwarden knows of" : joined(effects, "; ");
}

std::vector<std::pair<std::string, std::string>> SkillPlan::facts() const
{
    const std::int64_t left = std::ssize(commands) - done;
    const std::string tools = manifest.allowedTools.empty()
                                  ? ""
                                  : manifest.allowedTools
                                        + " (allowed-tools pre-approves these: the agent uses them without "
                                          "asking. It restricts nothing.)";
    Strings unhooked;
    for (const std::string &command : inlineCommandsOf(textIn(files, "SKILL.md")))
        unhooked.push_back(visibleCommand(command) + " (" + effectsOf(command) + ')');
    if (!unhooked.empty())
        unhooked.emplace_back("The agent runs these whenever it loads the skill, and no hook sees them.");
    std::vector<std::pair<std::string, std::string>> all{
        {"Name", manifest.name},
        {"Description", manifest.description},
        {"Needs", manifest.compatibility},
        {"Pre-approves", tools},
        {"Runs on load", joined(unhooked, "\n")},
        {"Licence", manifest.license},
        {"From", isInPlace ? "" : source},
        {"Folder", path},
        {"Changed", isInPlace && record && !files.empty()
                        ? joined(changedPaths(record->files, fingerprintsOf(files)), ", ")
                        : ""},
        {"Commands", left == 0
                         ? "none"
                         : grouped(left) + (done > 0 ? " more" : "") + ", each to be approved on its own"}};
    std::erase_if(all, [](const auto &fact) { return fact.second.empty(); });
    return all;
}

} // namespace tw
