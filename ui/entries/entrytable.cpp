#include "ui/entries/entrytable.h"

#include <QApplication>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>
#include <QMetaMethod>

namespace tw::ui {
namespace {

constexpr int decisionDigits = 12; ///< Enough for "would deny".
constexpr QLatin1StringView unwantedKey("Unwanted");

} // namespace

EntryTable::EntryTable(const char *objectName, const QString &accessibleName, EntryModel &model,
                       Preferences &preferences, Kind kind)
    : TableView(objectName, accessibleName, &model)
    , m_model(model)
    , m_preferences(preferences)
    , m_kind(kind)
{
    QHeaderView *header = horizontalHeader();
    if (kind == Kind::Call)
        setSelectionMode(ExtendedSelection);
    resetColumns();
    restoreColumns();
    header->setSectionsMovable(true);
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(header, &QHeaderView::customContextMenuRequested, this, &EntryTable::showColumnMenu);

    connect(&model, &EntryModel::filledChanged, this, &EntryTable::showColumns);
    connect(header, &QHeaderView::sectionResized, this, [this](int section) {
        if (section == EntryModel::Arguments)
            return;
        fitArguments();
    });

    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        const EntryId id = selectedRow() < 0 ? EntryId() : m_model.idAt(selectedRow());
        if (m_selection.current() != id)
            m_selection.setCurrent(id, m_model.marks());
    });
    connect(&model, &EntryModel::entryChanged, this, [this](EntryId id) {
        if (id == m_selection.current())
            m_selection.setCurrent(id, m_model.marks());
    });
    connect(&model, &EntryModel::stateChanged, this, [this] {
        if (m_model.state() == EntryModel::State::Loading)
            return;
        const int row = m_model.rowOf(m_selection.current());
        if (row >= 0)
            selectRow(row);
        m_selection.setCurrent(row >= 0 ? m_selection.current() : EntryId(), m_model.marks());
    });
}

std::vector<EntryId> EntryTable::selectedIds() const
{
    std::vector<EntryId> ids;
    for (const int row : selectedRows())
        ids.push_back(m_model.idAt(row));
    return ids;
}

void EntryTable::resetColumns()
{
    using enum EntryModel::Column;
    const bool forAdmin = m_kind == Kind::Admin;
    QHeaderView *header = horizontalHeader();
    for (int place = 0;
         const int section : {Time, MachineName, Agent, Project, SessionId, Skill, Tool, Arguments,
                              EffectList, Verdict, DecidingPolicy, Outcome, ExitCode, Duration}) {
        header->moveSection(header->visualIndex(section), place++);
        setColumnHidden(section, false);
    }
    setColumnWidths(
        {17, forAdmin ? 12 : 9, 8, 8, forAdmin ? 22 : 10, 20, decisionDigits, 9, 3, 9, 18, 10, 16, 12});
    m_unwanted = {SessionId, ExitCode, Skill, DecidingPolicy, Project, EffectList};
    if (forAdmin)
        m_unwanted.insert({Verdict, Outcome, Duration});
    showColumns();
}

void EntryTable::restoreColumns()
{
    if (!horizontalHeader()->restoreState(m_preferences.layout(objectName()).toByteArray()))
        return;
    if (const QVariant unwanted = m_preferences.layout(objectName() + unwantedKey); unwanted.isValid()) {
        m_unwanted.clear();
        for (const QString &section : unwanted.toString().split(u' ', Qt::SkipEmptyParts))
            m_unwanted.insert(section.toInt());
    } else {
        // A layout from a release in which only the user hid columns.
        for (int section = 0; section < EntryModel::ColumnCount; ++section) {
            if (isColumnHidden(section))
                m_unwanted.insert(section);
        }
        setColumnWidth(EntryModel::Verdict,
                       std::max(columnWidth(EntryModel::Verdict),
                                fontMetrics().horizontalAdvance(QString(decisionDigits + 2, u'0'))));
    }
    showColumns();
}

/// A column with nothing in it gives its room to the arguments.
void EntryTable::showColumns()
{
    for (int section = 0; section < EntryModel::ColumnCount; ++section) {
        const bool isBasic = section == EntryModel::Time || section == EntryModel::Arguments;
        setColumnHidden(section, m_unwanted.contains(section) || !(isBasic || m_model.isFilled(section)));
    }
    fitArguments();
}

EntryTable::~EntryTable()
{
    QString unwanted;
    for (const int section : m_unwanted)
        unwanted += QString::number(section) + u' ';
    m_preferences.setLayout(objectName() + unwantedKey, unwanted);
    m_preferences.setLayout(objectName(), horizontalHeader()->saveState());
}

/// The arguments take what is left, but unlike a stretching section they keep a readable width.
void EntryTable::fitArguments()
{
    const int others = horizontalHeader()->length() - columnWidth(EntryModel::Arguments);
    setColumnWidth(EntryModel::Arguments,
                   std::max(viewport()->width() - others, fontMetrics().averageCharWidth() * 20));
}

void EntryTable::resizeEvent(QResizeEvent *event)
{
    TableView::resizeEvent(event);
    fitArguments();
    // Selecting a row opens the detail pane, which must not cover that row.
    const int top = rowViewportPosition(selectedRow());
    if (selectedRow() >= 0 && top >= 0 && top < event->oldSize().height())
        scrollTo(m_model.index(selectedRow(), horizontalHeader()->logicalIndexAt(0)));
}

void EntryTable::showColumnMenu(const QPoint &point)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (int place = 0; place < EntryModel::ColumnCount; ++place) {
        const int section = horizontalHeader()->logicalIndex(place);
        QAction *action =
            menu->addAction(m_model.headerData(section, Qt::Horizontal, Qt::DisplayRole).toString(), this,
                            [this, section](bool on) {
                                if (on)
                                    m_unwanted.erase(section);
                                else
                                    m_unwanted.insert(section);
                                showColumns();
                            });
        if (!m_model.isFilled(section) && m_model.rowCount() > 0)
            action->setText(tr("%1 (empty here)").arg(action->text()));
        action->setCheckable(true);
        action->setChecked(!m_unwanted.contains(section));
        action->setEnabled(section != EntryModel::Arguments);
    }
    menu->addSeparator();
    menu->addAction(tr("Reset columns"), this, &EntryTable::resetColumns);
    menu->popup(horizontalHeader()->mapToGlobal(point));
}

void EntryTable::contextMenuEvent(QContextMenuEvent *event)
{
    const bool byKey = event->reason() == QContextMenuEvent::Keyboard;
    const QModelIndex cell = byKey ? currentIndex() : indexAt(event->pos());
    if (!cell.isValid())
        return;
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (!selectionModel()->isSelected(cell))
        selectRow(cell.row());
    menu->addActions(actions());
    menu->addSeparator();

    // A table of given calls has no search to narrow.
    const bool isSearched = isSignalConnected(QMetaMethod::fromSignal(&EntryTable::narrowRequested));
    for (const EntryModel::Filter &filter :
         isSearched ? m_model.filtersFor(cell) : QList<EntryModel::Filter>())
        menu->addAction(filter.label, this,
                        [this, term = filter.term] { Q_EMIT narrowRequested(QString::fromStdString(term)); });
    menu->addSeparator();
    const QModelIndex session = cell.siblingAtColumn(EntryModel::SessionId);
    if (isSearched && !session.data().toString().isEmpty()) {
        menu->addAction(tr("Show this whole session"), this,
                        [this, term = m_model.filtersFor(session).first().term] {
                            Q_EMIT sessionRequested(QString::fromStdString(term));
                        });
    }
    menu->addAction(tr("Copy"), this,
                    [text = cell.data().toString()] { QApplication::clipboard()->setText(text); });
    menu->popup(byKey ? viewport()->mapToGlobal(visualRect(cell).bottomLeft()) : event->globalPos());
}

} // namespace tw::ui
