#include "core/store/state/skillstore.h"

#include "core/audit/observedchange.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/store/sql/database.h"

namespace tw {

Result<std::vector<SkillRecord>> SkillStore::all()
{
    std::vector<SkillRecord> records;
    TW_TRY(m_database.each(
        "SELECT path, document FROM skills ORDER BY path", {}, [&](const SqlRow &row) -> Result<> {
            const std::string place = "the store is damaged: the skill in " + row.text(0);
            TW_ASSIGN(const json::Value document, json::parseStored(row.text(1)).within(place));
            TW_ASSIGN(records.emplace_back(), SkillRecord::fromStoredJson(document).within(place));
            return {};
        }));
    return records;
}

Result<> SkillStore::save(const SkillRecord &record)
{
    return m_database.write([&] {
        return m_database.execute("REPLACE INTO skills VALUES (?, ?)",
                                  {record.path, json::write(record.toStoredJson())});
    });
}

Result<> SkillStore::change(std::string_view verb, const std::optional<SkillRecord> &before,
                            const std::optional<SkillRecord> &after, const Actor &actor)
{
    const SkillRecord &subject = after ? *after : *before;
    const auto side = [](const std::optional<SkillRecord> &record) {
        return record ? json::Value(toJson(*record)) : json::Value();
    };
    return m_database.write([&]() -> Result<> {
        TW_TRY(Ledger(m_store).appendAdmin(actor, "skill." + std::string(verb), subject.name,
                                           json::Object{{"before", side(before)}, {"after", side(after)}}));
        return after ? save(*after) : m_database.execute("DELETE FROM skills WHERE path = ?", {subject.path});
    });
}

Result<> SkillStore::noteChangedFiles(const SkillRecord &record, const Fingerprints &present,
                                      const Strings &changed, const Actor &actor)
{
    const auto side = [&](const Fingerprints &files) {
        json::Object hashes;
        for (const std::string &path : changed)
            hashes.push_back({path, known(files.contains(path) ? files.at(path) : "")});
        return hashes;
    };
    const json::Value details = json::Object{{"path", record.path},
                                             {"consented_at", formatTimestamp(record.consentedAt)},
                                             {"before", side(record.files)},
                                             {"after", side(present)}};
    return m_database.write([&]() -> Result<> {
        TW_ASSIGN(const auto isNews,
                  m_database.integer(
                      "SELECT 1 FROM skills WHERE path = ? AND document = ? AND NOT EXISTS (SELECT 1 FROM "
                      "entries INDEXED BY admin_entries_by_time WHERE kind = 'admin' AND function = ? AND "
                      "input = ?)",
                      {record.path, json::write(record.toStoredJson()), skillChange, json::write(details)}));
        if (isNews)
            TW_TRY(Ledger(m_store).appendAdmin(actor, std::string(skillChange), record.name, details));
        return {};
    });
}

Result<std::map<std::string, std::int64_t>> SkillStore::callCounts()
{
    std::map<std::string, std::int64_t> counts;
    TW_TRY(m_database.forEach("SELECT skill, count(*) FROM entries WHERE skill <> '' GROUP BY skill", {},
                              [&](const SqlRow &row) { counts.emplace(row.text(0), row.integer(1)); }));
    return counts;
}

} // namespace tw
