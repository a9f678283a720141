#include "core/effects/knowledge.h"

#include "core/base/resources.h"
#include "core/json/yaml.h"

namespace tw::effects {
namespace {

Language languageOfFile(std::string_view path)
{
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return name.starts_with("powershell") ? Language::PowerShell
           : name.starts_with("scripts")  ? Language::Script
                                          : Language::Shell;
}

void appendKnown(Program &program, const Program &known)
{
    for (const auto list : {&Program::valued, &Program::leading, &Program::folder, &Program::harmless})
        (program.*list).insert((program.*list).end(), (known.*list).begin(), (known.*list).end());
    program.hasOneDash |= known.hasOneDash;
    program.ignoresCase |= known.ignoresCase;
    program.rules.insert(program.rules.end(), known.rules.begin(), known.rules.end());
}

} // namespace

const std::shared_ptr<const Knowledge> &Knowledge::builtIn()
{
    static const std::shared_ptr<const Knowledge> known = [] {
        auto knowledge = std::make_shared<Knowledge>();
        for (const auto &[name, text] : resourcesIn("programs"))
            knowledge->addBuiltIn(languageOfFile(name), text);
        return knowledge;
    }();
    return known;
}

/// An entry starts at each line that is neither indented nor a comment.
void Knowledge::addBuiltIn(Language language, std::string_view text)
{
    Entry *entry = nullptr;
    for (const std::string_view line : splitLines(text)) {
        if (!line.empty() && line.front() != ' ' && line.front() != '#') {
            entry = &m_entries.emplace_back(language);
            entry->text = line;
            for (std::string &name : splitAt(line.substr(0, line.rfind(':')), " \""))
                m_byName.at(std::size_t(language)).emplace(std::move(name), entry);
        } else if (entry) {
            entry->text = {entry->text.begin(), line.end()};
        }
    }
}

Result<> Knowledge::addFile(const KnowledgeFile &file)
{
    TW_ASSIGN(const json::Value document,
              json::parseYaml(file.text, json::Scalars::AsText).within(file.path));
    if (!document.isObject() && !document.isNull() && document != "")
        return invalid(file.path + ": line 1: it must map programs' names to their rules");
    const Language language = languageOfFile(file.path);
    for (const auto &[names, value] : document.members()) {
        const Result<Program> program = programFromJson(value);
        if (!program) {
            Strings place = splitAt(program.error().field, "/");
            place.insert(place.begin(), names);
            return fail(program.error().within(file.path + ": line "
                                               + std::to_string(json::yamlLineOf(file.text, place))));
        }
        for (const std::string &name :
             splitAt(language == Language::PowerShell ? lowered(names) : names, " ")) {
            Entry &entry = m_entries.emplace_back(language);
            entry.program = *program;
            if (const Program *known = find(language, name))
                appendKnown(entry.program, *known);
            m_byName.at(std::size_t(language))[name] = &entry;
        }
    }
    return {};
}

Result<std::shared_ptr<const Knowledge>> Knowledge::withFiles(std::span<const KnowledgeFile> files)
{
    auto knowledge = std::make_shared<Knowledge>();
    knowledge->m_below = builtIn().get();
    for (const KnowledgeFile &file : files)
        TW_TRY(knowledge->addFile(file));
    return knowledge;
}

const Program *Knowledge::find(Language language, std::string_view name) const
{
    const Index &index = m_byName.at(std::size_t(language));
    const auto found = index.find(name);
    if (found == index.end())
        return m_below ? m_below->find(language, name) : nullptr;
    const Entry &entry = *found->second;
    if (!entry.text.empty()) {
        // The tests parse every entry, so none fails here.
        std::call_once(entry.parsed, [&] {
            const json::Value parsed =
                json::parseYaml(std::string(entry.text), json::Scalars::AsText).value();
            entry.program = programFromJson(parsed.members().front().value).value();
        });
    }
    return &entry.program;
}

std::vector<std::pair<Language, std::string>> Knowledge::names() const
{
    std::vector<std::pair<Language, std::string>> names;
    for (const Entry &entry : m_entries)
        names.emplace_back(entry.language,
                           splitAt(entry.text.substr(0, entry.text.find(":\n")), " \"").front());
    return names;
}

} // namespace tw::effects
