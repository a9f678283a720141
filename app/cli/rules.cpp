#include "app/cli/rules.h"

#include "app/cli/terminal.h"
#include "core/audit/query.h"

namespace tw::cli {

const std::optional<std::string> &addVersionOption(Command command)
{
    return command.option("--at", "VERSION|AGE|TIME",
                          "As the rules stood then; see `toolwarden policy history`");
}

Result<Rules> loadRulesAt(const Invocation &invocation, const std::optional<std::string> &version)
{
    if (!version)
        return invocation.loadRules();
    TW_ASSIGN(const auto backend, invocation.openBackend());
    TW_ASSIGN(const RuleHistory history, backend->rules().history());
    TW_ASSIGN(const std::int64_t chosen, history.parseVersion(*version));
    return history.rulesAt(chosen);
}

PeriodOptions::PeriodOptions(Command command)
    : since(command.option("--since", "AGE|DATE", "Only calls from then on, such as 30d or 2026-03-01"))
    , until(command.option("--until", "AGE|DATE", "Only calls up to then; a date includes that day"))
{
}

Result<TimeSpan> PeriodOptions::read() const
{
    const auto boundOf = [](QueryField field, const std::string &text) -> Result<Timestamp> {
        TW_ASSIGN(const Query query, parseQuery(fieldTerm(field, text)));
        return fromMilliseconds(query.clauses.front().front().bound);
    };
    TimeSpan period;
    TW_ASSIGN(period.first, since ? boundOf(queryField("since"), *since) : period.first);
    TW_ASSIGN(period.last, until ? boundOf(queryField("until"), *until) : period.last);
    return period;
}

void printChanges(const std::vector<ChangeNote> &notes)
{
    for (const ChangeNote &note : notes) {
        const char *mark = note.type == ChangeNote::Type::Add      ? "+ "
                           : note.type == ChangeNote::Type::Remove ? "- "
                                                                   : "~ ";
        printLine(mark + note.noun + (note.name.empty() ? "" : ' ' + quote(note.name)));
        for (const std::string &detail : note.details)
            printLine("    " + detail);
    }
}

} // namespace tw::cli
