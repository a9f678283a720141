#include "ui/sessions/storyview.h"

#include "ui/widgets/outlinedelegate.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace tw::ui {

StoryView::StoryView(const Preferences &preferences)
    : m_model(preferences)
    , m_selection(*this, [this] { return std::vector{m_selection.current()}; })
{
    OutlineDelegate::install(*this, "story", tr("What happened"));
    setModel(&m_model);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setExpandsOnDoubleClick(false);
    const auto remember = [this](const QModelIndex &index) {
        if (!m_isRestoring)
            m_unfolded[keyOf(StoryModel::stepAt(index))] = isExpanded(index);
    };
    connect(this, &QTreeView::expanded, this, remember);
    connect(this, &QTreeView::collapsed, this, remember);
    connect(this, &QTreeView::clicked, this, [this](const QModelIndex &index) {
        if (story().steps.at(StoryModel::stepAt(index)).type != StoryStep::Type::Row)
            setExpanded(index, !isExpanded(index));
    });
}

StoryView::Key StoryView::keyOf(int step) const
{
    if (step < 0)
        return {};
    int first = step;
    while (story().steps[first].row == EntryId() && first + 1 < std::ssize(story().steps))
        ++first;
    return {story().steps[first].row, story().steps[step].type};
}

void StoryView::showStory(std::shared_ptr<const Story> next)
{
    const bool isSame = next->summary.id == story().summary.id;
    const int selectedBefore =
        selectedIndexes().isEmpty() ? -1 : StoryModel::stepAt(selectedIndexes().first());
    const std::optional<StoryStep> before =
        isSame && selectedBefore >= 0 ? std::optional(story().steps[selectedBefore]) : std::nullopt;
    const Key selected = isSame ? keyOf(selectedBefore) : Key();
    const Key topmost = keyOf(StoryModel::stepAt(indexAt({0, 0})));
    const bool follows = isSame && !before && verticalScrollBar()->value() == verticalScrollBar()->maximum();
    if (!isSame)
        m_unfolded.clear();

    const QScopedValueRollback restoring(m_isRestoring, true);
    m_model.setStory(std::move(next));
    int top = -1;
    int current = -1;
    for (int i = 0; i < std::ssize(story().steps); ++i) {
        const StoryStep &step = story().steps[i];
        const Key key = keyOf(i);
        const auto chosen = m_unfolded.find(key);
        if (!step.children.empty()
            && (chosen != m_unfolded.end() ? chosen->second : step.type != StoryStep::Type::QuietRun))
            expand(m_model.indexOf(i));
        top = isSame && top < 0 && key.first == topmost.first ? i : top;
        current = key == selected ? i : current;
    }
    // A call that was selected while it ran may since have become part of a run.
    selectStep(current);
    if (follows)
        scrollToBottom();
    else if (top >= 0)
        scrollTo(m_model.indexOf(top), PositionAtTop);
    else
        scrollToTop();
    const StoryStep *after = current < 0 ? nullptr : &story().steps[current];
    if (!after || after->status != before->status || after->hasNote != before->hasNote)
        m_selection.setCurrent(after ? after->row : EntryId());
    Q_EMIT stepChanged(current);
}

void StoryView::selectStep(int step)
{
    if (step < 0)
        return;
    // This also unfolds its parents.
    scrollTo(m_model.indexOf(step), m_isRestoring ? EnsureVisible : PositionAtCenter);
    setCurrentIndex(m_model.indexOf(step));
}

void StoryView::stepToNotable(int direction)
{
    const int count = int(story().steps.size());
    const int from =
        selectedIndexes().isEmpty() ? (direction > 0 ? -1 : 0) : StoryModel::stepAt(currentIndex());
    for (int distance = 1; distance <= count; ++distance) {
        if (const int step = (from + direction * distance + count) % count; story().steps[step].standsOut())
            return selectStep(step);
    }
}

void StoryView::selectionChanged(const QItemSelection &selected, const QItemSelection &deselected)
{
    QTreeView::selectionChanged(selected, deselected);
    if (m_isRestoring)
        return;
    const int step = selected.isEmpty() ? -1 : StoryModel::stepAt(selected.indexes().first());
    m_selection.setCurrent(step < 0 ? EntryId() : story().steps[step].row);
    Q_EMIT stepChanged(step);
}

void StoryView::drawBranches(QPainter *painter, const QRect &rect, const QModelIndex &index) const
{
    OutlineDelegate::drawBranch(*painter, rect, *this, index);
}

} // namespace tw::ui
