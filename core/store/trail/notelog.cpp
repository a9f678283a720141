#include "core/store/trail/notelog.h"

#include "core/audit/observedchange.h"
#include "core/audit/scrubber.h"
#include "core/store/rules/rulestore.h"
#include "core/store/search/trail.h"
#include "core/store/sql/database.h"
#include "core/store/trail/ledger.h"

namespace tw {
namespace {

constexpr const char *noteAction = "audit.note";
constexpr const char *reviewAction = "finding.review";

} // namespace

Result<> NoteLog::add(const Actor &actor, const char *action, const std::string &subject,
                      json::Object details, std::string_view text)
{
    if (text.size() > maxBytes)
        return fail(ErrorCode::TooLarge, "the note is longer than the limit of " + counted(maxBytes, "byte"));
    TW_ASSIGN(const Rules rules, RuleStore(m_store).load());
    std::string note(trimmed(text));
    Scrubber(rules.settingsInForce()).scrub(note);
    details.push_back({"note", known(note)});
    return m_database.write([&]() -> Result<> {
        TW_TRY(Ledger(m_store).appendAdmin(actor, action, subject, details));
        return {};
    });
}

Result<> NoteLog::addNote(const Actor &actor, EntryId row, std::string_view text)
{
    if (trimmed(text).empty())
        return invalid("the note is empty");
    TW_TRY(trailOf(m_store)->entry(row));
    return add(actor, noteAction, std::to_string(number(row)), {{"row", number(row)}}, text);
}

Result<> NoteLog::addReview(const Actor &actor, const Finding &finding, ReviewState state,
                            std::string_view text)
{
    return add(actor, reviewAction, finding.id,
               {{"finding", finding.id},
                {"kind", finding.kind},
                {"session", finding.session},
                {"as", nameOf(state)}},
               text);
}

Result<> NoteLog::closeChangeFinding(const Actor &actor, std::string_view kind, const std::string &subject)
{
    TW_ASSIGN(const auto lastChange,
              m_database.integer("SELECT max(id) FROM entries INDEXED BY admin_entries_by_time WHERE kind = "
                                 "'admin' AND function = ? AND target = ?",
                                 {kind, subject}));
    if (!lastChange)
        return {};
    Finding finding{.id = idOfFinding(groupOfChanges(subject), kind),
                    .kind = std::string(kind),
                    .lastNewCause = EntryId(*lastChange)};
    TW_ASSIGN(const std::vector<Note> notes, all());
    for (const Note &note : notes)
        finding.review = note.finding == finding.id ? note : finding.review;
    return finding.state() == ReviewState::Open ? addReview(actor, finding, ReviewState::Expected, "Accepted")
                                                : Result<>();
}

Result<std::vector<Note>> NoteLog::all()
{
    std::vector<Note> notes;
    Sql &sql = sqlOfTrail(m_store);
    TW_TRY(sql.forEach("SELECT id, time, caller, input FROM " + sql.ownAdminEntries()
                           + " AND function IN (?, ?) ORDER BY id",
                       {noteAction, reviewAction}, [&](const SqlRow &row) {
                           const json::Value details = valueOf(JsonText{row.text(3)});
                           notes.push_back(
                               {EntryId(row.integer(0)), fromMilliseconds(row.integer(1)), row.text(2),
                                std::string(details["note"].text()),
                                EntryId(details["row"].integer().value_or(0)),
                                std::string(details["finding"].text()),
                                storedEnum<ReviewState>(details["as"].text()).value_or(ReviewState::Open)});
                       }));
    return notes;
}

} // namespace tw
