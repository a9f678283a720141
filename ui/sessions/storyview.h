#pragma once

#include "ui/entries/entryselection.h"
#include "ui/sessions/storymodel.h"

#include <QTreeView>

#include <set>

namespace tw::ui {

/// A session's story. When it grows, the reader stays in place, or at the end if they were there.
class StoryView : public QTreeView {
    Q_OBJECT

public:
    explicit StoryView(const Preferences &preferences);

    void showStory(std::shared_ptr<const Story> next);
    const Story &story() const { return m_model.story(); }
    EntrySelection &selection() { return m_selection; }

    /// Unfolds what hides it.
    void selectStep(int step);
    /// Goes to the next denial, error or finding, or for -1 to the one before. It wraps round.
    void stepToNotable(int direction);

Q_SIGNALS:
    void stepChanged(int step);

protected:
    void selectionChanged(const QItemSelection &selected, const QItemSelection &deselected) override;
    void drawBranches(QPainter *painter, const QRect &rect, const QModelIndex &index) const override;

private:
    /// Steps are numbered anew when the story changes, so one is remembered by its first row.
    using Key = std::pair<EntryId, StoryStep::Type>;
    Key keyOf(int step) const;

    StoryModel m_model;
    EntrySelection m_selection;
    std::map<Key, bool> m_unfolded; ///< What the reader has folded or unfolded.
    bool m_isRestoring = false;
};

} // namespace tw::ui
