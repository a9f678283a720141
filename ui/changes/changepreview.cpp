#include "ui/changes/changepreview.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tableview.h"

#include <QHeaderView>

namespace tw::ui {

ChangePreview::ChangePreview()
{
    m_summary->setObjectName("summary");
    auto *table = new TableView("preview", tr("What changes"), &m_rows, 2);
    table->horizontalHeader()->hide();
    table->setColumnWidths({10, 0});
    table->setMinimumHeight(fontMetrics().height() * 16);
    setLayout(column({m_summary, {new Card(withMargins(column({table}), 3)), 1}}));
}

void ChangePreview::showChanges(const ChangeSet &changes)
{
    const std::vector<ChangeNote> notes = describeChanges(changes);
    m_summary->setText(notes.empty() ? tr("Nothing would change.")
                                     : tr("If you go ahead: %1.").arg(shown(summarizeChanges(notes))));

    const std::array<Chip, 3> chips{Chip{tr("add"), Tone::Good}, Chip{tr("change"), Tone::Accent},
                                    Chip{tr("remove"), Tone::Bad}};
    m_rows.setRowCount(0);
    for (const ChangeNote &note : notes) {
        auto *subject =
            new QStandardItem(shown(note.noun == Policy::noun ? note.name : note.noun + ' ' + note.name));
        subject->setData(shown(note.details.empty() ? note.effect : joined(note.details, "; ")),
                         SecondLineRole);
        subject->setToolTip(
            asToolTip(shownLines(note.details.empty() ? note.effect : joined(note.details, "\n"))));
        m_rows.appendRow({chipItem(chips.at(std::size_t(note.type))), subject});
    }
}

} // namespace tw::ui
