#pragma once

#include "core/effects/program.h"

#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace tw::effects {

/// Each has its own names: `cat` is not the same in bash and in PowerShell.
enum class Language { Shell, PowerShell, Script };

struct KnowledgeFile {
    std::string path;
    std::string text;

    bool operator==(const KnowledgeFile &) const = default;
};

/// What programs do. Safe to share between threads.
class Knowledge {
public:
    /// From resources/programs. An entry is parsed when it is first needed, since a hook needs only a few.
    static const std::shared_ptr<const Knowledge> &builtIn();
    /// A user's rules for a program are tried before those built in. An error names the file and the line.
    static Result<std::shared_ptr<const Knowledge>> withFiles(std::span<const KnowledgeFile> files);

    /// Null if nothing is known of it.
    const Program *find(Language language, std::string_view name) const;
    /// One name of each program, for tests.
    std::vector<std::pair<Language, std::string>> names() const;

private:
    struct Entry {
        explicit Entry(Language of)
            : language(of)
        {
        }

        Language language;
        std::string_view text; ///< Its YAML, while it is not yet parsed.
        mutable std::once_flag parsed;
        mutable Program program;
    };
    using Index = std::unordered_map<std::string, const Entry *, StringHash, std::equal_to<>>;

    void addBuiltIn(Language language, std::string_view text);
    Result<> addFile(const KnowledgeFile &file);

    std::deque<Entry> m_entries;
    std::array<Index, 3> m_byName;
    const Knowledge *m_below = nullptr;
};

} // namespace tw::effects
