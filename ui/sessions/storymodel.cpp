#include "ui/sessions/storymodel.h"

#include "ui/entries/entrycells.h"
#include "ui/sessions/findingcells.h"
#include "ui/widgets/outlinedelegate.h"

namespace tw::ui {
namespace {

QList<Chip> badgesOf(const StoryStep &step)
{
    QList<Chip> badges;
    if (step.hasNote)
        badges.append({StoryModel::tr("note"), Tone::Accent});
    if (step.severity > Severity::Low)
        badges.append({StoryModel::tr("%1 finding").arg(shown(nameOf(*step.severity))),
                       toneOfSeverity(*step.severity)});
    if (step.status != Status::Ok && step.status != Status::NoResult)
        badges.append({statusText(step.status), toneOf(step.status)});
    return badges;
}

} // namespace

void StoryModel::setStory(std::shared_ptr<const Story> story)
{
    beginResetModel();
    m_story = std::move(story);
    endResetModel();
}

const std::vector<int> &StoryModel::childrenOf(const QModelIndex &parent) const
{
    return parent.isValid() ? m_story->steps.at(stepAt(parent)).children : m_story->top;
}

QModelIndex StoryModel::indexOf(int step) const
{
    return step < 0 ? QModelIndex() : createIndex(m_story->steps.at(step).place, 0, quintptr(step));
}

QModelIndex StoryModel::index(int row, int column, const QModelIndex &parent) const
{
    return hasIndex(row, column, parent) ? indexOf(childrenOf(parent).at(row)) : QModelIndex();
}

QModelIndex StoryModel::parent(const QModelIndex &child) const
{
    return child.isValid() ? indexOf(m_story->steps.at(stepAt(child)).parent) : QModelIndex();
}

QVariant StoryModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const StoryStep &step = m_story->steps.at(stepAt(index));
    const bool isPrompt = step.kind == Kind::Prompt;
    const bool isSpeech = isPrompt || step.kind == Kind::Reply;
    const bool isCall = step.type == StoryStep::Type::Row && step.kind == Kind::Call;
    switch (role) {
    case Qt::DisplayRole:
        return isSpeech ? shownLines(step.text).simplified() : shown(step.text);
    case Qt::AccessibleTextRole:
        return data(index, LeadRole).toString() + u' ' + data(index, Qt::DisplayRole).toString() + u' '
               + (isCall ? statusText(step.status) : QString());
    case Qt::ToolTipRole:
        return isSpeech ? QString() : asToolTip(shownLines(step.text));
    case LeadRole:
        return isPrompt ? tr("Prompt") : isSpeech ? tr("Reply") : shown(step.tool);
    case TrailingTextRole:
        return shown(formatClockTime(step.time, m_preferences.zone())).section(u' ', 1);
    case BadgesRole:
        return QVariant::fromValue(badgesOf(step));
    case TintRole:
        return isSpeech ? QVariant::fromValue(isPrompt ? Tone::Accent : Tone::Neutral) : QVariant();
    case MostLinesRole:
        return isSpeech ? 4 : 1;
    case CodeRole:
        return isCall;
    case MutedRole:
        return !isCall && !isSpeech;
    default:
        return {};
    }
}

} // namespace tw::ui
