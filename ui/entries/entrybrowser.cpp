#include "ui/entries/entrybrowser.h"

#include <QAction>

namespace tw::ui {

EntryBrowser::EntryBrowser(Workspace &workspace, EntryModel &model, Setup setup)
    : QSplitter(Qt::Vertical)
    , m_model(model)
    , m_setup(std::move(setup))
    , m_table(new EntryTable(m_setup.tableName, m_setup.title, model, workspace.preferences(), m_setup.kind))
    , m_search(new QueryEdit(workspace, m_setup.searchName, m_table))
    , m_panel(new StatePanel(m_table))
{
    auto *top = new QWidget;
    top->setLayout(m_setup.beside ? row({m_setup.beside, {m_panel, 1}}) : row({m_panel}));
    addWidget(top);
    addWidget(new DetailPane(workspace, *m_table));
    m_search->addActions(m_table->actions());
    if (m_setup.kind == Kind::Admin)
        m_search->setPlaceholder(tr("Search names and values, \"a phrase\", NOT, OR, since:2d"));
    setChildrenCollapsible(false);
    setSizes({3000, 2300});

    // A search that answers quickly should not flash a message first.
    m_slowTimer.setSingleShot(true);
    m_slowTimer.setInterval(250);
    connect(&m_slowTimer, &QTimer::timeout, this, [this] {
        m_panel->showMessage({"search", tr("Searching…"), tr("Typing a new search cancels this one.")});
    });
    connect(m_search, &QueryEdit::queryChanged, this, &EntryBrowser::run);
    connect(m_clear, &QAction::triggered, this, [this] { m_search->setText({}); });
    connect(m_retry, &QAction::triggered, m_search, &QueryEdit::submit);
    connect(&model, &EntryModel::stateChanged, this, &EntryBrowser::showState);
    connect(&model, &EntryModel::rowsInserted, this, &EntryBrowser::showState);
    connect(&model, &EntryModel::rowsRemoved, this, &EntryBrowser::showState);

    connect(m_table, &EntryTable::narrowRequested, m_search, &QueryEdit::addTerm);
}

void EntryBrowser::run(Query query)
{
    m_isFiltered = !query.clauses.empty();
    if (m_setup.kind == Kind::Admin)
        query.clauses.push_back({{Term::Test::Equals, queryField("kind"), std::string(nameOf(Kind::Admin))}});
    m_model.setQuery(query);
}

bool EntryBrowser::isBlank() const
{
    return m_model.state() == EntryModel::State::Ready && m_model.rowCount() == 0 && !m_isFiltered;
}

void EntryBrowser::showState()
{
    if (m_model.state() == EntryModel::State::Loading)
        return m_slowTimer.start();
    m_slowTimer.stop();
    if (m_model.state() == EntryModel::State::Failed)
        m_panel->showMessage({"warning", tr("The audit trail cannot be read"), m_model.failure(), m_retry});
    else if (m_model.rowCount() > 0)
        m_panel->showContent();
    else if (m_isFiltered)
        m_panel->showMessage({"search", tr("Nothing matches"),
                              tr("Every word must be in the tool, its arguments, its result or its error. "
                                 "Rows that match later will appear here."),
                              m_clear});
    else
        m_panel->showMessage(m_setup.whenEmpty);
}

} // namespace tw::ui
