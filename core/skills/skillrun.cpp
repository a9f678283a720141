#include "core/skills/skillrun.h"

#include "core/audit/observedchange.h"
#include "core/gate/gate.h"
#include "core/platform/clock.h"
#include "core/platform/filelock.h"
#include "core/platform/updatablefolder.h"
#include "core/policy/toolkinds.h"
#include "core/store/state/skillstore.h"
#include "core/store/trail/notelog.h"

namespace tw {
namespace {

Result<FileLock> lockSkills(const Store &store)
{
    Result<FileLock> lock = FileLock::tryAcquire(store.folder().file("skills.lock"));
    if (!lock && lock.error().code == ErrorCode::Conflict)
        return fail(ErrorCode::Conflict, "another skill is being installed, updated or removed");
    return lock;
}

class SkillRun {
public:
    SkillRun(Store &store, const SkillPlan &plan, const Consenter &consenter)
        : m_skills(store)
        , m_notes(store)
        , m_gate(store.folder())
        , m_plan(plan)
        , m_consenter(consenter)
        , m_folder(plan.path)
        , m_record(plan.record.value_or(SkillRecord{plan.manifest.name, plan.path}))
    {
    }

    Result<SkillResult> run()
    {
        if (m_plan.isReview()) {
            noteConsent(m_plan.files);
            if (!awaitsInstall())
                m_record.unfinished.reset();
            TW_TRY(m_skills.change("review", m_plan.record, m_record, m_consenter.actor));
            TW_TRY(closeFinding());
            return SkillResult{true, "Consent to " + quote(m_record.name) + " is on record."};
        }
        // On record before any file is touched, so that a crash leaves it marked as incomplete.
        m_record.unfinished = {m_plan.phase,
                               m_plan.isInPlace && m_record.unfinished ? m_record.unfinished->package
                                                                       : m_plan.packageHash(),
                               m_plan.commands, m_plan.done};
        m_record.unfinished->source = m_plan.source;
        m_record.source = m_record.source.empty() && !m_plan.record ? m_plan.source : m_record.source;
        noteUnreviewedChanges();
        TW_TRY(m_skills.save(m_record));

        const Result<std::optional<std::string>> obstacle = placeFilesAndRun();
        if (obstacle && !*obstacle)
            return complete();
        TW_TRY(m_folder.abandonUpdate());
        if (m_plan.phase == SkillPhase::Install)
            noteConsent(presentFiles());
        const std::int64_t reached = m_record.unfinished->done;
        // A removal that stops must not hide that the installation never finished.
        if (m_plan.phase == SkillPhase::Uninstall && awaitsInstall())
            m_record.unfinished = m_plan.record->unfinished;
        TW_TRY(m_skills.change(nameOf(m_plan.phase), m_plan.record, m_record, m_consenter.actor));
        if (!obstacle)
            return fail(obstacle.error());
        return SkillResult{false,
                           "Command " + grouped(reached + 1) + ' ' + **obstacle + ". " + quote(m_record.name)
                               + (m_plan.phase == SkillPhase::Update ? " keeps its previous files; the update"
                                                                     : " is incomplete, and")
                               + " can be resumed."};
    }

private:
    SkillFiles presentFiles() const
    {
        return readInstalledFiles(m_plan.path, m_record.shipped).value_or(m_plan.files);
    }

    Result<> closeFinding()
    {
        return m_notes.closeChangeFinding(m_consenter.actor, skillChange, m_record.name);
    }

    bool awaitsInstall() const
    {
        return m_plan.record && m_plan.record->unfinished
               && m_plan.record->unfinished->phase == SkillPhase::Install;
    }

    /// What somebody else changed, and this run does not overwrite, stays a change until it is reviewed.
    void noteUnreviewedChanges()
    {
        m_unreviewed =
            m_record.files.empty() ? Strings() : changedPaths(m_record.files, fingerprintsOf(presentFiles()));
        const bool overwrites = !m_plan.isInPlace && (m_plan.done == 0 || m_plan.phase == SkillPhase::Update);
        std::erase_if(m_unreviewed, [&](const std::string &path) {
            return overwrites
                   && (m_plan.files.contains(path) || std::ranges::count(m_record.shipped, path) > 0);
        });
    }

    void noteConsent(const SkillFiles &files)
    {
        Fingerprints before = std::exchange(m_record.files, fingerprintsOf(files));
        for (const std::string &path : m_unreviewed) {
            m_record.files.erase(path);
            m_record.files.insert(before.extract(path));
        }
        m_record.consentedBy = m_consenter.actor.name;
        m_record.consentedAt = now();
    }

    Result<> placeFiles()
    {
        if (std::exchange(m_hasPlacedFiles, true))
            return {};
        if (m_plan.phase == SkillPhase::Update)
            TW_TRY(m_folder.beginUpdate(m_plan.done > 0));
        if (!m_plan.isInPlace && m_plan.done == 0)
            TW_TRY(writeFileTree(m_plan.path, m_plan.files, m_record.shipped));
        if (m_plan.phase == SkillPhase::Install && (!m_plan.isInPlace || m_record.shipped.empty()))
            m_record.shipped = pathsOf(m_plan.files);

        return {};
    }

    /// What stopped the run, if anything did.
    Result<std::optional<std::string>> placeFilesAndRun()
    {
        // An update's files could be loaded by an agent, so they wait for its first yes.
        if (m_plan.phase != SkillPhase::Update || m_plan.done == std::ssize(m_plan.commands))
            TW_TRY(placeFiles());
        for (std::int64_t &done = m_record.unfinished->done; done < std::ssize(m_plan.commands);) {
            TW_ASSIGN(std::optional<std::string> obstacle, askAndRun(done));
            if (obstacle)
                return obstacle;
            ++done;
            TW_TRY(m_skills.save(m_record));
        }
        return std::nullopt;
    }

    Result<std::optional<std::string>> askAndRun(std::int64_t index)
    {
        const SkillCommand &command = m_plan.commands.at(index);
        const SkillSource consent{m_consenter.approves(index), m_consenter.actor.name};
        const Call call{.function = "exec",
                        .input = json::Object{{"command", command.text},
                                              {"description", command.description},
                                              {"phase", nameOf(m_plan.phase)}},
                        .targetTags = Strings{kinds::shell},
                        .cwd = m_plan.path,
                        .skill = m_record.name};
        const Admission admission = m_gate.admit(call, consent);
        // Consent that is not on record is none.
        if (admission.problem)
            return fail(*admission.problem);
        if (!admission.proceed)
            return consent.isApproved ? "was " + describeRefusal(admission.decision) : "was declined";

        TW_TRY(placeFiles());
        OutputCapture output;
        const auto capture = [&](std::string_view text) {
            output.append(text);
            m_consenter.supervision.output(text);
        };
        const Timestamp start = now();
        const Result<int> status = runSupervised({"bash", "-c", command.text}, m_plan.path,
                                                 {capture, m_consenter.supervision.shouldStop});
        const bool succeeded = status && *status == 0;
        Outcome outcome{.status = succeeded ? Status::Ok : Status::Error,
                        .error = status ? std::nullopt : std::optional(status.error().message),
                        .exitCode = status ? std::optional<std::int64_t>(*status) : std::nullopt,
                        .durationMs = (now() - start).count()};
        m_gate.scrubber().setResult(outcome, output);
        TW_TRY(m_gate.finish(*admission.entry, std::move(outcome)));
        if (succeeded)
            return std::nullopt;
        return status ? "failed with status " + std::to_string(*status)
                      : "did not finish: " + status.error().message;
    }

    Result<SkillResult> complete()
    {
        m_record.unfinished.reset();
        m_record.source = m_plan.source;
        if (m_plan.phase == SkillPhase::Uninstall) {
            TW_TRY(m_folder.remove());
            TW_TRY(m_skills.change("remove", m_record, std::nullopt, m_consenter.actor));
            TW_TRY(closeFinding());
            return SkillResult{true, "Removed " + quote(m_record.name) + '.'};
        }
        if (m_plan.phase == SkillPhase::Update)
            m_record.shipped = pathsOf(m_plan.files);
        noteConsent(presentFiles());
        TW_TRY(m_folder.finishUpdate());
        TW_TRY(m_skills.change(nameOf(m_plan.phase), m_plan.record, m_record, m_consenter.actor));
        TW_TRY(m_unreviewed.empty() ? closeFinding() : Result<>());
        return SkillResult{true, (m_plan.phase == SkillPhase::Update ? "Updated " : "Installed ")
                                     + quote(m_record.name) + " in " + m_plan.path + '.'};
    }

    SkillStore m_skills;
    NoteLog m_notes;
    Gate m_gate;
    const SkillPlan &m_plan;
    const Consenter &m_consenter;
    const UpdatableFolder m_folder;
    SkillRecord m_record;
    Strings m_unreviewed;
    bool m_hasPlacedFiles = false;
};

} // namespace

Result<SkillResult> runSkillPlan(Store &store, const SkillPlan &plan, const Consenter &consenter)
{
    TW_ASSIGN(const FileLock lock, lockSkills(store));
    // A stop ends a command, and must not also keep that from being recorded.
    TW_ASSIGN(Store unstoppable, Store::open(store.folder()));
    TW_ASSIGN(const std::vector<SkillRecord> records, SkillStore(unstoppable).all());
    const auto present = std::ranges::find(records, plan.path, &SkillRecord::path);
    if ((present == records.end() ? json::Object() : present->toStoredJson())
        != (plan.record ? plan.record->toStoredJson() : json::Object()))
        return fail(ErrorCode::Conflict,
                    "the skill " + quote(plan.manifest.name) + " was changed elsewhere in the meantime");
    return SkillRun(unstoppable, plan, consenter).run();
}

void recordChangedSkills(Store &store, const Actor &actor)
{
    SkillStore skills(store);
    for (const SkillRecord &record : skills.all().value_or(std::vector<SkillRecord>())) {
        // The files of a run that is under way, or has stopped, are expected to differ.
        if (record.unfinished || !fileExists(record.path))
            continue;
        const Fingerprints present =
            fingerprintsOf(readInstalledFiles(record.path, record.shipped).value_or(SkillFiles()));
        if (const Strings changed = changedPaths(record.files, present); !changed.empty())
            std::ignore = skills.noteChangedFiles(record, present, changed, actor);
    }
}

void recoverSkills(Store &store)
{
    if (const Result<FileLock> lock = lockSkills(store)) {
        for (const SkillRecord &record : SkillStore(store).all().value_or(std::vector<SkillRecord>()))
            std::ignore = UpdatableFolder(record.path).abandonUpdate();
    }
}

} // namespace tw
