#include "core/store/state/skillrecord.h"

#include "core/json/objectreader.h"

namespace tw {
namespace {

json::Object jsonOfFingerprints(const Fingerprints &files)
{
    json::Object object;
    for (const auto &[path, hash] : files)
        object.push_back({path, hash});
    return object;
}

} // namespace

json::Object SkillRecord::toStoredJson() const
{
    json::Object object{{"name", name},
                        {"path", path},
                        {"source", source},
                        {"consented_by", consentedBy},
                        {"consented_at", toMilliseconds(consentedAt)},
                        {"shipped", shipped},
                        {"files", jsonOfFingerprints(files)}};
    if (unfinished) {
        json::Array commands;
        for (const SkillCommand &command : unfinished->commands)
            commands.emplace_back(
                json::Object{{"command", command.text}, {"description", command.description}});
        object.insert(object.end(), {{"phase", nameOf(unfinished->phase)},
                                     {"package", unfinished->package},
                                     {"commands", commands},
                                     {"done", unfinished->done},
                                     {"next_source", unfinished->source}});
    }
    return object;
}

Result<SkillRecord> SkillRecord::fromStoredJson(const json::Value &object)
{
    SkillRecord record;
    std::int64_t time = 0;
    json::ObjectReader reader(object);
    reader.require("name", record.name);
    reader.require("path", record.path);
    reader.read("source", record.source);
    reader.read("consented_by", record.consentedBy);
    reader.read("consented_at", time);
    record.consentedAt = fromMilliseconds(time);
    reader.read("shipped", record.shipped);
    for (const json::Member &member : reader.take("files").members())
        record.files.emplace(member.key, member.value.text());
    if (object.find("phase")) {
        Unfinished &run = record.unfinished.emplace(Unfinished());
        reader.read("phase", run.phase);
        reader.read("package", run.package);
        reader.read("done", run.done);
        reader.read("next_source", run.source);
        for (const json::Value &command : reader.take("commands").items())
            run.commands.push_back(
                {std::string(command["command"].text()), std::string(command["description"].text())});
        run.done = std::clamp<std::int64_t>(run.done, 0, std::ssize(run.commands));
    }
    TW_TRY(reader.finish());
    return record;
}

json::Object toJson(const SkillRecord &record)
{
    const auto &run = record.unfinished;
    return {{"name", record.name},
            {"path", record.path},
            {"source", record.source},
            {"state", !run ? "complete"
                           : "incomplete: " + std::string(nameOf(run->phase)) + " has run "
                                 + grouped(run->done) + " of "
                                 + counted(std::ssize(run->commands), "command")},
            {"consented_by", record.consentedBy},
            {"files", jsonOfFingerprints(record.files)}};
}

} // namespace tw
