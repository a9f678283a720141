#pragma once

#include "ui/workspace/workspace.h"

#include <QAbstractTableModel>
#include <QCache>

#include <bitset>

namespace tw::ui {

/// An entry without its long fields: what a table row shows.
struct EntryRow {
    Entry entry;
    std::string summary;
    std::string searchTerms; ///< A query for rows with the same arguments.
    OptionalText project;
    Strings effects; ///< Their kinds.

    static EntryRow of(Entry entry);
};

Result<std::vector<EntryRow>> loadEntryRows(Backend &backend, std::span<const EntryId> ids);

/// Rows of the audit trail, read off the GUI thread. It holds only the id of each row and a bounded
/// cache of their text, and follows the trail so that rows change in place.
class EntryModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column {
        Time,
        Agent,
        SessionId,
        Skill,
        Tool,
        Arguments,
        Verdict,
        Outcome,
        ExitCode,
        Duration,
        DecidingPolicy,
        Project,
        EffectList,
        MachineName,
        ColumnCount
    };

    enum class State { Loading, Ready, Failed };

    /// Drops the rows and starts again.
    virtual void setQuery(const Query &query) = 0;
    const Query &query() const { return m_query; }
    const QStringList &marks() const { return m_marks; }
    State state() const { return m_state; }
    const QString &failure() const { return m_failure; }

    EntryId idAt(int row) const { return m_ids.at(row); }
    /// -1 when it is not there.
    int rowOf(EntryId id) const;
    /// The query terms that select rows like this cell, with words for a menu.
    struct Filter {
        QString label;
        std::string term;
    };
    QList<Filter> filtersFor(const QModelIndex &index) const;

    /// Whether any row that has been read since the search began has something in it.
    bool isFilled(int column) const { return m_filled.test(column); }

    /// Gives the columns the titles that they have for admin changes.
    void setForAdmin() { m_forAdmin = true; }

    int rowCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : int(m_ids.size());
    }
    int columnCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : ColumnCount;
    }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex &index, int role) const override;

Q_SIGNALS:
    void stateChanged();
    void filledChanged();
    void entryChanged(tw::EntryId id);

protected:
    explicit EntryModel(Workspace &workspace);

    void restart(const Query &query);
    void setState(State state, const Error &failure = {});
    /// From now on, changes after this record are passed to absorb().
    void followFrom(RecordNumber record);
    virtual void absorb(const Changes &changes, RecordNumber after) = 0;

    void append(const std::vector<EntryId> &ids);
    void removeRange(int first, int count);
    void remember(std::vector<EntryRow> rows);
    JobQueue &jobs() { return m_jobs; }

private:
    void follow();
    void loadWanted();
    void repaintAll();

    Workspace &m_workspace;
    Query m_query;
    QStringList m_marks;
    State m_state = State::Loading;
    QString m_failure;
    bool m_forAdmin = false;
    std::bitset<ColumnCount> m_filled;
    std::vector<EntryId> m_ids;
    QCache<qint64, EntryRow> m_rows{3000};
    std::optional<RecordNumber> m_followed;
    bool m_following = false;
    bool m_mayBeBehind = false;

    // data() cannot query, so it notes the rows that it lacked, and a timer fetches them.
    mutable std::vector<EntryId> m_wanted;
    mutable QTimer m_loadTimer;
    bool m_loading = false;

    JobQueue m_jobs; ///< For searches, which can be slow.
    JobQueue m_rowJobs; ///< For rows and changes, which must not wait behind a search.
};

} // namespace tw::ui
