#include "ui/shell/commandpalette.h"

#include "ui/widgets/celldelegate.h"

#include <QHeaderView>
#include <QKeyEvent>

namespace tw::ui {

CommandPalette::CommandPalette(QWidget *parent, QList<Command> commands)
    : FormDialog(parent, "paletteDialog", tr("Go To or Run"))
    , m_commands(std::move(commands))
{
    m_table->horizontalHeader()->hide();
    m_table->setColumnWidths({0, 18});
    m_table->setFocusPolicy(Qt::NoFocus);
    build(column({m_search, {new Card(withMargins(column({m_table}), 3)), 1}}), 80, 28);
    m_search->setFocus();
    connect(m_search, &QLineEdit::textChanged, this, &CommandPalette::filter);
    connect(m_table, &QTableView::clicked, this, &CommandPalette::runSelected);
    filter();
}

void CommandPalette::filter()
{
    constexpr qsizetype mostShown = 200;
    const QString typed = m_search->text().simplified();
    const QStringList words = typed.split(u' ', Qt::SkipEmptyParts);
    m_shown.clear();
    for (const Command &command : std::as_const(m_commands)) {
        const QString all = command.text + u' ' + command.where;
        if (std::ranges::all_of(words,
                                [&](const QString &word) { return all.contains(word, Qt::CaseInsensitive); }))
            m_shown.append(&command);
    }
    std::stable_partition(m_shown.begin(), m_shown.end(), [&](const Command *each) {
        return each->text.startsWith(typed, Qt::CaseInsensitive);
    });
    m_shown.resize(std::min(m_shown.size(), mostShown));

    m_rows.setRowCount(0);
    for (const Command *command : std::as_const(m_shown)) {
        const QList<QStandardItem *> cells = textItems({command->text, command->where});
        cells[0]->setData(command->shortcut.toString(QKeySequence::NativeText), TrailingTextRole);
        cells[0]->setData(words, HighlightRole);
        cells[1]->setData(true, MutedRole);
        m_rows.appendRow(cells);
    }
    if (!typed.isEmpty())
        m_rows.appendRow(textItems({tr("Search the audit trail for “%1”").arg(typed), {}}));
    m_table->selectRow(0);
}

void CommandPalette::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Down || event->key() == Qt::Key_Up)
        m_table->selectRow(
            (m_table->selectedRow() + (event->key() == Qt::Key_Down ? 1 : m_rows.rowCount() - 1))
            % m_rows.rowCount());
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        runSelected();
    else
        FormDialog::keyPressEvent(event);
}

void CommandPalette::runSelected()
{
    const Command *command = m_shown.value(m_table->selectedRow());
    accept();
    command ? command->run() : Q_EMIT searchRequested(m_search->text());
}

} // namespace tw::ui
