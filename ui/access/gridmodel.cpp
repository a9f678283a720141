#include "ui/access/gridmodel.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

namespace tw::ui {

void GridModel::setContent(Content content)
{
    beginResetModel();
    m_content = std::move(content);
    endResetModel();
}

QVariant GridModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const std::vector<AccessGrid::Party> &parties =
        orientation == Qt::Horizontal ? grid().targets : grid().callers;
    if (section < 0 || section >= std::ssize(parties))
        return {};
    const AccessGrid::Party &party = parties[section];
    if (role == Qt::ToolTipRole)
        return asToolTip(
            shown(party.name) + u'\n'
            + (party.tags.empty() ? tr("No tags") : tr("Tags: %1").arg(shown(joined(party.tags, ", ")))));
    return role == Qt::DisplayRole ? shown(shortened(party.name, 30)) : QVariant();
}

QVariant GridModel::data(const QModelIndex &index, int role) const
{
    const AccessGrid::Cell &cell = cellAt(index);
    const bool isBarred =
        grid().callers.at(index.row()).isBarred || grid().targets.at(index.column()).isBarred;
    const QString decider = cell.policy ? shown(policy(*cell.policy).name)
                            : isBarred  ? tr("barred agent")
                                        : tr("unmatched");
    const QString exceptions =
        cell.exceptions.empty() ? QString() : shown(counted(std::ssize(cell.exceptions), "exception"));
    const bool isListed = !grid().allowlists.at(index.row()).empty() && cell.action != Action::Deny;
    switch (role) {
    case Qt::DisplayRole:
    case SecondLineRole:
        return decider;
    case Qt::ToolTipRole:
        return asToolTip(decider);
    case Qt::AccessibleDescriptionRole:
        return (shown(nameOf(cell.action)) + u' ' + exceptions).trimmed();
    case ChipsRole:
        return QVariant::fromValue(QList<Chip>{
            {shown(nameOf(cell.action)) + (isListed ? tr(" if listed") : QString()), toneOf(cell.action)},
            {exceptions, Tone::Neutral, Chip::Shape::Word}});
    default:
        return {};
    }
}

} // namespace tw::ui
