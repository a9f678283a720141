#include "ui/agents/agentmodel.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

AgentModel::Group groupOf(const Agent &agent)
{
    return AgentModel::Group(std::min(int(agent.status()), int(AgentModel::Group::Other)));
}

Chip statusChip(AgentStatus status)
{
    constexpr std::array tones{Tone::Warning, Tone::Good, Tone::Bad, Tone::Bad};
    return {shown(nameOf(status)), tones.at(std::size_t(status))};
}

} // namespace

AgentModel::AgentModel(Workspace &workspace)
    : m_workspace(workspace)
{
    connect(&workspace, &Workspace::rulesChanged, this, &AgentModel::rebuild);
    rebuild();
}

void AgentModel::setFilter(const QString &text, std::optional<Group> group)
{
    m_search = text.trimmed();
    m_group = group;
    rebuild();
}

void AgentModel::setLastSeen(LastSeen::Times lastSeen)
{
    m_lastSeen = std::move(lastSeen);
    if (!m_rows.empty())
        Q_EMIT dataChanged(index(0, LastSeen), index(rowCount() - 1, LastSeen));
}

void AgentModel::rebuild()
{
    beginResetModel();
    m_rows.clear();
    m_counts = {};
    const std::string folded = foldCase(m_search.toStdString());
    for (const Agent &agent : m_workspace.rules().agents) {
        const Strings texts{agent.id, textOf(agent, Requested), textOf(agent, Granted), agent.url};
        if (!folded.empty() && !tw::contains(foldCase(joined(texts, "\n")), folded))
            continue;
        ++m_counts.at(std::size_t(groupOf(agent)));
        if (!m_group || groupOf(agent) == m_group)
            m_rows.push_back(agent);
    }
    std::ranges::stable_sort(m_rows, {}, groupOf);
    endResetModel();
}

int AgentModel::rowOf(const std::string &id) const
{
    const auto found = std::ranges::find(m_rows, id, &Agent::id);
    return found == m_rows.end() ? -1 : int(found - m_rows.begin());
}

QVariant AgentModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Agent"), tr("Requested"), tr("Granted"), tr("Status"), tr("URL"), tr("Last seen")}
        .value(section);
}

std::string AgentModel::textOf(const Agent &agent, int column) const
{
    switch (column) {
    case Name:
        return agent.id;
    case Requested:
        return joined(agent.proposedTags, ", ");
    case Granted:
        return joined(agent.approvedTags, ", ");
    case Status:
        return std::string(nameOf(agent.status()));
    case Url:
        return agent.url;
    default:
        return m_lastSeen.contains(agent.id) ? formatAge(m_lastSeen.at(agent.id)) : "never";
    }
}

QVariant AgentModel::data(const QModelIndex &index, int role) const
{
    const Agent &agent = agentAt(index.row());
    const int column = index.column();
    switch (role) {
    case Qt::DisplayRole:
        return shown(textOf(agent, column));
    case Qt::ToolTipRole:
        if (column == LastSeen && m_lastSeen.contains(agent.id))
            return asToolTip(
                shown(formatClockTime(m_lastSeen.at(agent.id), m_workspace.preferences().zone())));
        if (column == Status && agent.isBarred())
            return tr("Calls from and to it are denied until it is approved.");
        return textOf(agent, column).empty() ? QVariant() : asToolTip(shown(textOf(agent, column)));
    case SecondLineRole:
        return column != Name ? QString() : agent.keyHash.empty() ? tr("no key") : tr("has a key");
    case MutedRole:
        return column == Url || column == LastSeen;
    case HighlightRole:
        return m_search.isEmpty() || column == LastSeen ? QStringList() : QStringList(m_search);
    case ChipsRole:
        if (column == Requested || column == Granted)
            return QVariant::fromValue(
                tagChips(column == Granted ? agent.approvedTags : agent.proposedTags, u"–"_s));
        return column == Status ? QVariant::fromValue(QList{statusChip(agent.status())}) : QVariant();
    default:
        return {};
    }
}

} // namespace tw::ui
