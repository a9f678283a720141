#pragma once

#include "core/insight/lint/lint.h"
#include "ui/workspace/workspace.h"

#include <QElapsedTimer>
#include <QTimer>

namespace tw::ui {

/// Keeps the policies' lint findings and hits current in the background, while somebody is looking.
class PolicyReview : public QObject {
    Q_OBJECT

public:
    explicit PolicyReview(Workspace &workspace);

    void setWatched(bool watched);

    std::span<const Flaw> flawsOf(const std::string &policy) const;
    /// One sentence in place of a flaw for each tag that nothing has yet.
    const QString &awaitedTags() const { return m_awaitedTags; }
    /// Nothing until they have been counted.
    std::optional<Hits> hitsOf(const std::string &policy) const;

Q_SIGNALS:
    void changed();

private:
    void catchUp();
    void lint(bool rereadTrail);
    void countHits();

    Workspace &m_workspace;
    bool m_isWatched = false;
    bool m_isBehind = true;
    std::unordered_map<std::string, std::vector<Flaw>> m_flaws;
    QString m_awaitedTags;
    std::optional<HitCounter> m_hits;
    QTimer m_timer;
    std::optional<Traffic> m_traffic; ///< Used only by m_linter.
    JobQueue m_linter;
    JobQueue m_counting;
};

/// A sentence on each line.
QString describeFlaws(std::span<const Flaw> flaws);

} // namespace tw::ui
