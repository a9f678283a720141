#include "ui/entries/entrycells.h"

#include "ui/look/plaintext.h"

namespace tw::ui {
namespace {

bool wasOnlyObserved(const Entry &entry)
{
    return entry.decision.value_or(Action::Allow) != Action::Allow && entry.enforced == false;
}

/// The field that a column shows and its stored value, for the columns that show just one.
std::optional<std::pair<QueryField, OptionalText>> fieldIn(const Entry &entry, EntryModel::Column column)
{
    switch (column) {
    case EntryModel::Agent:
        return {{queryField("agent"), entry.caller}};
    case EntryModel::MachineName:
        return {{queryField("machine"), entry.machine}};
    case EntryModel::SessionId:
        return {{queryField("session"), entry.session}};
    case EntryModel::Skill:
        return {{queryField("skill"), entry.skill}};
    case EntryModel::DecidingPolicy:
        return {{queryField("policy"), entry.policy}};
    case EntryModel::Tool:
        return {{queryField("tool"), entry.function}};
    case EntryModel::Verdict:
        return {
            {queryField("decision"), entry.decision ? OptionalText(nameOf(*entry.decision)) : std::nullopt}};
    case EntryModel::Outcome:
        return {{queryField("status"), OptionalText(nameOf(entry.status))}};
    case EntryModel::ExitCode:
        return {{queryField("exit"),
                 entry.exitCode ? OptionalText(std::to_string(*entry.exitCode)) : std::nullopt}};
    default:
        return std::nullopt;
    }
}

QString cellText(const EntryRow &row, EntryModel::Column column, Zone zone)
{
    const Entry &entry = row.entry;
    if (column == EntryModel::Time)
        return shown(formatClockTime(entry.time, zone) + (entry.timeIsApproximate ? "~" : ""));
    if (column == EntryModel::Arguments)
        return shown(row.summary);
    if (column == EntryModel::Duration)
        return entry.durationMs ? shown(formatDuration(Milliseconds(*entry.durationMs))) : QString();
    if (column == EntryModel::Project)
        return shownFolderName(row.project.value_or(""));
    if (column == EntryModel::EffectList)
        return shown(joined(row.effects, ", "));
    if (column == EntryModel::Outcome)
        return statusText(entry.status);
    if (column == EntryModel::Verdict && wasOnlyObserved(entry))
        return entry.decision == Action::Ask ? EntryModel::tr("would ask") : EntryModel::tr("would deny");

    return shown(fieldIn(entry, column)->second.value_or(""));
}

/// What went as usual is a plain word, so that the pills mark what did not.
QList<Chip> cellChips(const Entry &entry, EntryModel::Column column, const QString &text)
{
    if (column == EntryModel::Verdict && entry.decision) {
        const bool usual = entry.decision == Action::Allow;
        return {{text, wasOnlyObserved(entry) ? Tone::Warning : toneOf(*entry.decision),
                 usual ? Chip::Shape::Word : Chip::Shape::Pill}};
    }
    if (column == EntryModel::Outcome)
        return {
            {text, toneOf(entry.status), entry.status == Status::Ok ? Chip::Shape::Word : Chip::Shape::Pill}};
    return {};
}

} // namespace

QString statusText(Status status)
{
    return shown(nameOf(status)).replace(u'_', u' ');
}

Qt::Alignment alignmentOf(EntryModel::Column column)
{
    return Qt::AlignVCenter
           | (column == EntryModel::ExitCode || column == EntryModel::Duration ? Qt::AlignRight
                                                                               : Qt::AlignLeft);
}

QVariant cellData(const EntryRow &row, EntryModel::Column column, int role, Zone zone,
                  const QStringList &marks)
{
    switch (role) {
    case Qt::DisplayRole:
        return cellText(row, column, zone);
    case Qt::ToolTipRole:
        if (column == EntryModel::Tool && row.entry.target && row.entry.kind == Kind::Call)
            return asToolTip(shown(*row.entry.target + '/' + row.entry.function));
        if (column == EntryModel::Time)
            return asToolTip(shown(formatTimestamp(row.entry.time)));
        return asToolTip(column == EntryModel::Verdict     ? shown(row.entry.reason.value_or(""))
                         : column == EntryModel::Arguments ? shownLines(row.summary)
                                                           : cellText(row, column, zone));
    case Qt::TextAlignmentRole:
        return int(alignmentOf(column));
    case ChipsRole:
        return column == EntryModel::Verdict || column == EntryModel::Outcome
                   ? QVariant::fromValue(cellChips(row.entry, column, cellText(row, column, zone)))
                   : QVariant();
    case MutedRole:
        return column == EntryModel::Time || column == EntryModel::SessionId
               || column == EntryModel::Duration;
    case CodeRole:
        return column == EntryModel::Arguments && row.entry.kind == Kind::Call;
    case HighlightRole:
        return column == EntryModel::Tool || column == EntryModel::Arguments ? marks : QStringList();
    default:
        return {};
    }
}

QList<EntryModel::Filter> cellFilters(const EntryRow &row, EntryModel::Column column)
{
    const Entry &entry = row.entry;
    const auto withoutAny = [](QueryField field) -> QList<EntryModel::Filter> {
        const std::string any = std::string(nameOf(field)) + ":*";
        return {{EntryModel::tr("Show only rows with no %1").arg(shown(nameOf(field))), "NOT " + any},
                {EntryModel::tr("Hide rows with no %1").arg(shown(nameOf(field))), any}};
    };
    const auto withValue = [&](QueryField field, const OptionalText &value) -> QList<EntryModel::Filter> {
        if (!value || value->empty())
            return withoutAny(field);
        const std::string term = fieldTerm(field, *value);
        const QString label = asMenuText(shown(term));
        return {{EntryModel::tr("Show only %1").arg(label), term},
                {EntryModel::tr("Hide %1").arg(label), "NOT " + term}};
    };
    if (const auto field = fieldIn(entry, column))
        return withValue(field->first, field->second);
    if (column == EntryModel::Project)
        return row.project ? withValue(queryField("project"), row.project) : QList<EntryModel::Filter>();
    if (column == EntryModel::EffectList) {
        QList<EntryModel::Filter> filters;
        for (const std::string &effect : row.effects)
            filters += withValue(queryField("effect"), effect);
        return filters;
    }
    if (column == EntryModel::Time) {
        const std::string time = formatTimestamp(entry.time);
        return {{EntryModel::tr("Show from this time on"), fieldTerm(queryField("since"), time)},
                {EntryModel::tr("Show up to this time"), fieldTerm(queryField("until"), time)}};
    }
    if (column == EntryModel::Duration && entry.durationMs >= 0) {
        const std::string length = std::to_string(*entry.durationMs) + "ms";
        return {{EntryModel::tr("Show calls at least this slow"), "duration:>=" + length},
                {EntryModel::tr("Show calls at least this fast"), "duration:<=" + length}};
    }
    if (column == EntryModel::Duration)
        return withoutAny(queryField("duration"));
    return row.searchTerms.empty()
               ? QList<EntryModel::Filter>()
               : QList<EntryModel::Filter>{
                   {EntryModel::tr("Show only rows with these arguments"), row.searchTerms}};
}

FactsView::Facts factsOfEffects(Effects effects)
{
    // A call may touch hundreds of files, and what is rare matters most.
    constexpr std::size_t mostShown = 8;
    std::ranges::stable_sort(effects, {}, [](const Effect &each) {
        return each.kind == EffectKind::FileRead ? 2 : each.kind == EffectKind::FileWrite ? 1 : 0;
    });
    FactsView::Facts facts;
    for (std::size_t i = 0; i < std::min(effects.size(), mostShown); ++i)
        facts.append({i == 0 ? FactsView::tr("Effects") : QString(), shown(effects[i].describe())});
    if (effects.size() > mostShown)
        facts.append({QString(), FactsView::tr("and %1 more").arg(effects.size() - mostShown)});
    return facts;
}

} // namespace tw::ui
