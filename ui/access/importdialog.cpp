#include "ui/access/importdialog.h"

#include "core/policy/wording.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/tableview.h"

#include <QHeaderView>

namespace tw::ui {

ImportDialog::ImportDialog(QWidget *parent, Session &session, PolicyFile file, const QString &fileName)
    : FormDialog(parent, "importDialog", tr("Import Policies"), tr("Import"))
    , m_session(session)
    , m_file(std::move(file))
    , m_preview(0, 2)
{
    m_summary->setObjectName("summary");
    m_replace->setObjectName("replace");
    m_settings->setObjectName("settings");
    m_settings->setEnabled(!m_file.settings.isNull());
    auto *table = new TableView("preview", tr("What the import changes"), &m_preview, 2);
    table->horizontalHeader()->hide();
    table->setColumnWidths({10, 0});
    table->setMinimumHeight(fontMetrics().height() * 16);
    auto *source = Label::note(tr("From %1. Policies and allowlists are matched by name.").arg(fileName));
    build(column({source, m_summary, {new Card(withMargins(column({table}), 3)), 1}, m_replace, m_settings}),
          94);

    for (const QCheckBox *option : {m_replace, m_settings})
        connect(option, &QCheckBox::toggled, this, &ImportDialog::plan);
    connect(&session, &Session::rulesChanged, this, &ImportDialog::plan);
    setSubmit([this, fileName]() -> Result<> {
        TW_TRY(m_session.apply(m_changes, tr("import %1").arg(fileName)));
        return {};
    });
    plan();
}

void ImportDialog::plan()
{
    const Result<ChangeSet> planned =
        planImport(m_session.rules(), m_file, {m_replace->isChecked(), m_settings->isChecked()});
    if (!planned)
        banner()->showMessage(Tone::Bad, sentence(planned.error().message));
    m_changes = planned.value_or(ChangeSet());
    const std::vector<ChangeNote> notes = describeChanges(m_changes);
    m_summary->setText(notes.empty() ? tr("Nothing would change.") : sentence(summarizeChanges(notes)));
    acceptButton()->setEnabled(!notes.empty());

    const std::array<Chip, 3> chips{Chip{tr("add"), Tone::Good}, Chip{tr("change"), Tone::Accent},
                                    Chip{tr("remove"), Tone::Bad}};
    m_preview.setRowCount(0);
    for (const ChangeNote &note : notes) {
        const Chip &chip = chips.at(std::size_t(note.type));
        auto *type = new QStandardItem(chip.text);
        type->setData(QVariant::fromValue(QList<Chip>{chip}), ChipsRole);
        auto *subject =
            new QStandardItem(shown(note.noun == Policy::noun ? note.name : note.noun + ' ' + note.name));
        subject->setData(shown(note.details.empty() ? note.effect : joined(note.details, "; ")),
                         SecondLineRole);
        subject->setToolTip(
            asToolTip(shownLines(note.details.empty() ? note.effect : joined(note.details, "\n"))));
        m_preview.appendRow({type, subject});
    }
}

} // namespace tw::ui
