#include "core/sessions/touched.h"

#include "core/audit/entryeffects.h"
#include "core/audit/entryformat.h"
#include "core/audit/fileedit.h"
#include "core/sessions/sessiontext.h"
#include "core/shell/programs.h"

namespace tw {
namespace {

/// The first line of the message, which agents like to pass as `"$(cat <<EOF …)"`.
std::string subjectOfCommit(std::span<const shell::Word> arguments)
{
    const auto option = std::ranges::find_if(arguments, [](const shell::Word &word) {
        return word.text == "--message"
               || (word.text.starts_with('-') && !word.text.starts_with("--") && word.text.ends_with('m'));
    });
    const std::string_view message = arguments.end() - option > 1 ? std::string_view(option[1].text) : "";
    for (const std::string_view line : splitLines(message)) {
        if (!trimmed(line).empty() && !line.starts_with("$("))
            return std::string(trimmed(line));
    }
    return "git " + shell::joinedWords(arguments);
}

} // namespace

void Touched::add(Group group, const std::string &name, EntryId row)
{
    if (name.empty())
        return;
    std::vector<Item> &list = m_items.at(std::size_t(group));
    const auto [place, isNew] = m_places.try_emplace({group, name}, list.size());
    if (isNew)
        list.push_back({shortened(name.substr(0, name.find('\n')), 200)});
    if (std::vector<EntryId> &rows = list[place->second].rows; rows.empty() || rows.back() != row)
        rows.push_back(row);
}

void Touched::addCommits(const std::string &line, EntryId row)
{
    shell::Allowance allowance(line.size());
    for (const shell::Command &command : shell::parse(line, allowance).commands) {
        const shell::Unwrapped unwrapped = shell::unwrap(command.words, allowance);
        if (unwrapped.calls.empty() || shell::programOf(unwrapped.calls.back()) != "git")
            continue;
        std::span<const shell::Word> words = std::span(unwrapped.calls.back()).subspan(1);
        while (words.size() > 1 && words.front().text.starts_with('-'))
            words = words.subspan(isOneOf(words.front().text, {"-C", "-c"}) ? 2 : 1);
        if (!words.empty() && words.front().text == "commit")
            add(Group::Commits, subjectOfCommit(words), row);
    }
}

void Touched::add(const Entry &call)
{
    if (call.kind != Kind::Call || call.status == Status::Denied || call.status == Status::Waiting)
        return;
    const std::optional<std::string> line = commandLineOf(valueOf(call.input));
    // A command that fails may have done a part of its work, but an edit that fails has done none.
    if (call.status == Status::Error && !call.exitCode && (!line || diffOf(valueOf(call.input))))
        return;
    bool hasNamedCommand = false;
    for (const Effect &effect : effectsOf(call)) {
        using enum EffectKind;
        if (effect.kind == FileWrite || effect.kind == FileDelete)
            add(Group::ChangedFiles, shortPath(effect.path, m_project), call.id);
        else if (effect.kind == FileRead || effect.kind == SecretRead)
            add(Group::ReadFiles, shortPath(effect.path, m_project), call.id);
        add(Group::Hosts, effect.host, call.id);
        hasNamedCommand |= effect.kind == PackageInstall || effect.kind == Publish;
    }
    for (const FoundEffect &found : hasNamedCommand ? readingOf(call).found : std::vector<FoundEffect>()) {
        const EffectKind kind = found.effect.kind;
        if (kind == EffectKind::PackageInstall || kind == EffectKind::Publish)
            add(kind == EffectKind::Publish ? Group::Pushes : Group::Packages,
                found.commands && !found.commands->empty() ? found.commands->front() : toolNameOf(call),
                call.id);
    }
    if (line && contains(*line, "commit"))
        addCommits(*line, call.id);
}

std::optional<std::string> diffOfFile(const Entry &call, const std::string &name)
{
    const std::optional<std::string> whole = diffOf(valueOf(call.input));
    if (!whole)
        return std::nullopt;
    // A patch may change several files, each under a heading of its own.
    const std::string_view ending = std::string_view(name).substr(name.starts_with("~/") ? 1 : 0);
    std::string own;
    bool isOwn = false;
    for (const std::string_view line : splitLines(*whole)) {
        if (line.starts_with(diffHeading)) {
            const std::string_view path = line.substr(diffHeading.size());
            isOwn = path.ends_with(ending) || ending.ends_with(path);
        }
        if (isOwn)
            own.append(line.starts_with(diffHeading) ? "@@" : line).append("\n");
    }
    return own.empty() ? whole : own.substr(own.find('\n') + 1);
}

} // namespace tw
