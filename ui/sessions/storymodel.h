#pragma once

#include "core/sessions/story.h"
#include "ui/workspace/preferences.h"

#include <QAbstractItemModel>

namespace tw::ui {

class StoryModel : public QAbstractItemModel {
    Q_OBJECT

public:
    explicit StoryModel(const Preferences &preferences)
        : m_preferences(preferences)
    {
    }

    void setStory(std::shared_ptr<const Story> story);
    const Story &story() const { return *m_story; }
    /// An invalid index stands for step -1.
    static int stepAt(const QModelIndex &index) { return index.isValid() ? int(index.internalId()) : -1; }
    QModelIndex indexOf(int step) const;

    QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
    QModelIndex parent(const QModelIndex &child) const override;
    int rowCount(const QModelIndex &parent = {}) const override { return int(childrenOf(parent).size()); }
    int columnCount(const QModelIndex & = {}) const override { return 1; }
    QVariant data(const QModelIndex &index, int role) const override;

private:
    const std::vector<int> &childrenOf(const QModelIndex &parent) const;

    const Preferences &m_preferences;
    std::shared_ptr<const Story> m_story = std::make_shared<const Story>();
};

} // namespace tw::ui
