#include "ui/connections/pinsdialog.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/label.h"
#include "ui/widgets/tableview.h"
#include "ui/widgets/textview.h"

namespace tw::ui {

PinsDialog::PinsDialog(QWidget *parent, Workspace &workspace, std::vector<Pin> pins)
    : FormDialog(parent, "pinsDialog", tr("Definitions of “%1”").arg(shown(pins.front().server)),
                 std::ranges::any_of(pins, &Pin::awaitsAcceptance) ? tr("Accept those ticked") : QString())
    , m_pins(std::move(pins))
    , m_jobs(workspace.pool())
{
    std::stable_partition(m_pins.begin(), m_pins.end(), std::mem_fn(&Pin::awaitsAcceptance));
    m_rows.setHorizontalHeaderLabels({tr("Tool"), tr("State")});
    for (const Pin &pin : m_pins) {
        auto *name = new QStandardItem(shown(mcp::nameOfPin(pin)));
        name->setCheckable(pin.awaitsAcceptance());
        m_rows.appendRow({name, chipItem(pin.awaitsAcceptance() ? Chip{tr("changed"), Tone::Bad}
                                                                : Chip{shown(mcp::stateOfPin(pin)),
                                                                       Tone::Neutral, Chip::Shape::Word})});
    }
    auto *table = new TableView("pinTable", tr("Tools"), &m_rows);
    table->setColumnWidths({0, 14});
    auto *text = new TextView("pinText", tr("The definition"));
    text->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this, text](const QModelIndex &current) {
                const Pin &pin = m_pins.at(std::max(0, current.row()));
                text->showText(shownLines(mcp::describePin(pin)),
                               pin.changed.isNull() ? TextView::Syntax::Plain : TextView::Syntax::Diff);
            });
    table->selectRow(0);
    build(column({Label::note(
                      m_pins.front().awaitsAcceptance()
                          ? tr("While anything is enforced, the model gets the pinned text, and calls to "
                               "a changed tool ask. Read each change, and tick those to accept.")
                          : tr("This is what the server tells the model. None of it waits to be accepted.")),
                  {row({{new Card(withMargins(column({table}), 3)), 2},
                        {new Card(withMargins(column({text}), 10)), 4}}),
                   1}}),
          124, 30);
    setBackgroundSubmit(std::bind_front(&PinsDialog::acceptTicked, this));
}

void PinsDialog::acceptTicked(const Finish &finish)
{
    std::vector<Pin> ticked;
    for (int line = 0; line < m_rows.rowCount(); ++line) {
        if (m_rows.item(line)->checkState() == Qt::Checked)
            ticked.push_back(m_pins.at(line));
    }
    if (ticked.empty())
        return finish(invalid("tick the changes to accept"));
    m_jobs.run([ticked](Backend &backend) { return backend.pins().accept(ticked); }, finish);
}

} // namespace tw::ui
