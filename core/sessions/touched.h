#pragma once

#include "core/audit/entry.h"
#include "core/json/fields.h"

#include <map>

namespace tw {

/// What the calls of a session reached, each with its calls. Those that were denied do not count.
class Touched {
public:
    enum class Group { ChangedFiles, ReadFiles, Hosts, Packages, Commits, Pushes };
    static constexpr std::array<std::string_view, 6> titles{
        "Files changed", "Files read", "Hosts", "Packages", "Commits", "Pushes and releases"};

    struct Item {
        std::string name;
        std::vector<EntryId> rows;

        bool operator==(const Item &) const = default;
    };

    /// Paths are given from the `project` folder.
    explicit Touched(OptionalText project = {})
        : m_project(std::move(project))
    {
    }

    void add(const Entry &call);
    /// In the order in which they were first reached.
    const std::vector<Item> &items(Group group) const { return m_items.at(std::size_t(group)); }

    bool operator==(const Touched &) const = default;

private:
    friend json::Fields<Touched>;

    void add(Group group, const std::string &name, EntryId row);
    void addCommits(const std::string &line, EntryId row);

    OptionalText m_project;
    std::array<std::vector<Item>, titles.size()> m_items;
    std::map<std::pair<Group, std::string>, std::size_t> m_places;
};

/// What a call did to that file, as a diff. Nothing for a command, whose change is not recorded.
std::optional<std::string> diffOfFile(const Entry &call, const std::string &name);

} // namespace tw
