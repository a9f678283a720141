#include "ui/changes/importdialog.h"

#include "ui/look/plaintext.h"

namespace tw::ui {

ImportDialog::ImportDialog(QWidget *parent, Workspace &workspace, PolicyFile file, const QString &fileName)
    : FormDialog(parent, "importDialog", tr("Import Policies"), tr("Import"))
    , m_workspace(workspace)
    , m_file(std::move(file))
    , m_replay(new ReplayPanel(workspace))
{
    m_replace->setObjectName("replace");
    m_settings->setObjectName("settings");
    m_settings->setEnabled(!m_file.settings.isNull());
    auto *source = Label::note(tr("From %1. Policies and allowlists are matched by name.").arg(fileName));
    build(column({source, {row({{m_preview, 1}, m_replay}, 12), 1}, m_replace, m_settings}), 130);

    for (const QCheckBox *option : {m_replace, m_settings})
        connect(option, &QCheckBox::toggled, this, &ImportDialog::plan);
    connect(&workspace, &Workspace::rulesChanged, this, &ImportDialog::plan);
    setBackgroundSubmit([this, fileName](const Finish &finish) {
        m_workspace.applyInBackground(m_changes, tr("import %1").arg(fileName), finish);
    });
    plan();
}

void ImportDialog::plan()
{
    const Result<ChangeSet> planned =
        planImport(m_workspace.rules(), m_file, {m_replace->isChecked(), m_settings->isChecked()});
    if (!planned)
        banner()->showMessage(Tone::Bad, sentence(planned.error().message));
    m_changes = planned.value_or(ChangeSet());
    m_preview->showChanges(m_changes);
    m_replay->replaySoon(m_changes);
    acceptButton()->setEnabled(!m_changes.isEmpty());
}

} // namespace tw::ui
