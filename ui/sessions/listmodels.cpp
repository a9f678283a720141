#include "ui/sessions/listmodels.h"

#include "core/sessions/sessiontext.h"
#include "ui/sessions/findingcells.h"

#include <numeric>

namespace tw::ui {
namespace {

QString toTheMinute(Timestamp time, const Preferences &preferences)
{
    return shown(formatClockTime(time, preferences.zone())).chopped(3);
}

/// What a column is sorted by: numbers, the most important first, or a text.
std::pair<std::array<std::int64_t, 3>, std::string> sortKeyOf(const SessionSummary &session, int column)
{
    const auto &[low, medium, high] = session.unresolved;
    switch (column) {
    case SessionListModel::FirstPrompt:
        return {{}, lowered(firstBytes(session.firstPrompt.value_or(""), 40))};
    case SessionListModel::Project:
        return {{}, lowered(nameOfProject(session.project))};
    case SessionListModel::Agent:
        return {{}, session.agent.value_or("")};
    case SessionListModel::MachineName:
        return {{}, machineOfSession(session.id)};
    case SessionListModel::Findings:
        return {{high, medium, low}, {}};
    default:
        const std::array numbers{toMilliseconds(session.start),
                                 (session.end - session.start).count(),
                                 session.prompts,
                                 session.calls,
                                 session.denied,
                                 session.errors};
        return {{numbers.at(column - SessionListModel::Start)}, {}};
    }
}

/// Low ones are named only where there are no others.
QList<Chip> chipsOfFindings(const SessionSummary &session)
{
    QList<Chip> chips;
    for (const Severity severity : {Severity::High, Severity::Medium, Severity::Low}) {
        const std::int64_t count = session.unresolved.at(std::size_t(severity));
        if (count > 0 && (severity != Severity::Low || chips.isEmpty()))
            chips.append({shown(grouped(count) + ' ' + std::string(nameOf(severity))),
                          toneOfSeverity(severity),
                          severity == Severity::Low ? Chip::Shape::Word : Chip::Shape::Pill});
    }
    return chips;
}

bool holdsNumbers(int column)
{
    return column >= SessionListModel::Length && column <= SessionListModel::Errors;
}

} // namespace

std::string machineOfSession(const std::string &id)
{
    return contains(id, "@") ? id.substr(id.rfind('@') + 1) : "";
}

void SessionListModel::setSessions(std::vector<SessionSummary> sessions)
{
    if (sessions == m_sessions)
        return;
    beginResetModel();
    m_sessions = std::move(sessions);
    arrange();
    endResetModel();
}

void SessionListModel::sort(int column, Qt::SortOrder order)
{
    beginResetModel();
    m_sortColumn = std::clamp<int>(column, 0, MachineName);
    m_sortOrder = order;
    arrange();
    endResetModel();
}

void SessionListModel::arrange()
{
    std::vector<decltype(sortKeyOf({}, 0))> keys;
    keys.reserve(m_sessions.size());
    for (const SessionSummary &session : m_sessions)
        keys.push_back(sortKeyOf(session, m_sortColumn));
    m_order.resize(m_sessions.size());
    std::iota(m_order.begin(), m_order.end(), 0);
    std::ranges::stable_sort(m_order, [&](std::size_t a, std::size_t b) {
        return m_sortOrder == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
    });
}

int SessionListModel::rowOf(const std::string &id) const
{
    const auto found =
        std::ranges::find_if(m_order, [&](std::size_t each) { return m_sessions[each].id == id; });
    return found == m_order.end() ? -1 : int(found - m_order.begin());
}

QVariant SessionListModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter | (holdsNumbers(section) ? Qt::AlignRight : Qt::AlignLeft));
    const QStringList titles{tr("First prompt"), tr("Project"),  tr("Agent"),  tr("Started"),
                             tr("Length"),       tr("Prompts"),  tr("Calls"),  tr("Denied"),
                             tr("Errors"),       tr("Findings"), tr("Machine")};
    return role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

QString SessionListModel::textOf(const SessionSummary &session, int column) const
{
    switch (column) {
    case FirstPrompt:
        return shown(titleOf(session));
    case Project:
        return shown(nameOfProject(session.project));
    case Agent:
        return shown(titleOfAgent(session.agent));
    case MachineName:
        return shown(machineOfSession(session.id));
    case Start:
        return toTheMinute(session.start, m_preferences);
    case Length:
        return shown(formatLength(session));
    case Findings:
        return shown(describeSeverities(session.unresolved));
    default:
        const std::int64_t count = sortKeyOf(session, column).first.front();
        return count == 0 ? QString() : shown(grouped(count));
    }
}

QVariant SessionListModel::data(const QModelIndex &index, int role) const
{
    const SessionSummary &session = at(index.row());
    const int column = index.column();
    switch (role) {
    case Qt::DisplayRole:
        return textOf(session, column);
    case Qt::ToolTipRole:
        return asToolTip(column == FirstPrompt ? shownLines(session.firstPrompt.value_or(session.id))
                         : column == Project   ? shownPath(session.project.value_or(""))
                                               : textOf(session, column));
    case Qt::TextAlignmentRole:
        return headerData(column, Qt::Horizontal, role);
    case ChipsRole:
        return column == Findings ? QVariant::fromValue(chipsOfFindings(session)) : QVariant();
    case MutedRole:
        return column == Start || column == Length || (column == FirstPrompt && !session.firstPrompt);
    default:
        return {};
    }
}

void FindingListModel::setFindings(std::vector<Finding> findings)
{
    if (findings == m_findings)
        return;
    beginResetModel();
    m_findings = std::move(findings);
    endResetModel();
}

int FindingListModel::rowOf(const std::string &id) const
{
    const auto found = std::ranges::find(m_findings, id, &Finding::id);
    return found == m_findings.end() ? -1 : int(found - m_findings.begin());
}

QVariant FindingListModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const QStringList titles{tr("Severity"), tr("What happened"), tr("Project"), tr("Time")};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

QVariant FindingListModel::data(const QModelIndex &index, int role) const
{
    const Finding &finding = at(index.row());
    const int column = index.column();
    const auto text = [&] {
        return column == Standing  ? chipOfFinding(finding).text
               : column == Summary ? shown(finding.summary)
               : column == Project ? shown(nameOfProject(finding.project))
                                   : toTheMinute(finding.time, m_preferences);
    };
    switch (role) {
    case Qt::DisplayRole:
        return text();
    case Qt::ToolTipRole:
        return asToolTip(column == Project ? shownPath(finding.project.value_or("")) : text());
    case SecondLineRole:
        return column == Summary && finding.review
                   ? shown(describeNote(*finding.review, m_preferences.zone()))
               : column == Project ? shown(titleOfAgent(finding.agent))
                                   : QString();
    case ChipsRole:
        return column == Standing ? QVariant::fromValue(QList<Chip>{chipOfFinding(finding)}) : QVariant();
    case MutedRole:
        return column == Time;
    default:
        return {};
    }
}

} // namespace tw::ui
