#include "ui/changes/renametagdialog.h"

#include "core/policy/toolkinds.h"
#include "core/rules/tagrename.h"
#include "ui/look/plaintext.h"

namespace tw::ui {

RenameTagDialog::RenameTagDialog(QWidget *parent, Workspace &workspace)
    : FormDialog(parent, "renameTagDialog", tr("Rename a Tag"), tr("Rename"))
    , m_workspace(workspace)
    , m_replay(new ReplayPanel(workspace))
{
    m_from->setObjectName("oldTag");
    m_from->setAccessibleName(tr("Tag"));
    for (const std::string &tag : tagsInUse(workspace.rules())) {
        if (!isToolKind(tag))
            m_from->addItem(shown(shortened(tag, 60)), toQString(tag));
    }
    build(column({row({new Label(tr("Rename")), {m_from, 1}, new Label(tr("to")), {m_to, 1}}),
                  Label::note(tr("In every policy, allowlist and agent. A caller that states its own tags "
                                 "must be changed too, and recorded calls keep the tag that they had.")),
                  {row({{m_preview, 1}, m_replay}, 12), 1}}),
          130);

    m_pause.setSingleShot(true);
    m_pause.setInterval(150);
    connect(&m_pause, &QTimer::timeout, this, &RenameTagDialog::plan);
    connect(m_to, &QLineEdit::textChanged, this, [this] {
        acceptButton()->setEnabled(false);
        m_pause.start();
    });
    connect(m_from, &QComboBox::currentIndexChanged, this, &RenameTagDialog::plan);
    connect(&workspace, &Workspace::rulesChanged, this, &RenameTagDialog::plan);
    setBackgroundSubmit([this](const Finish &finish) {
        m_workspace.applyInBackground(m_changes, tr("rename the tag “%1”").arg(m_from->currentText()),
                                      finish);
    });
    plan();
}

void RenameTagDialog::plan()
{
    const std::string to = editedText(m_to);
    const Result<ChangeSet> planned =
        to.empty() ? ChangeSet()
                   : planTagRename(m_workspace.rules(), m_from->currentData().toString().toStdString(), to);
    planned ? banner()->hide() : banner()->showMessage(Tone::Bad, sentence(planned.error().message));
    m_changes = planned.value_or(ChangeSet());
    m_preview->showChanges(m_changes);
    m_changes.isEmpty() ? m_replay->showIdle(tr("Type the new name.")) : m_replay->replaySoon(m_changes);
    acceptButton()->setEnabled(!m_changes.isEmpty());
}

} // namespace tw::ui
