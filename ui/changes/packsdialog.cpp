#include "ui/changes/packsdialog.h"

#include "core/agents/setup/ownprogram.h"
#include "ui/look/plaintext.h"

#include <QCheckBox>
#include <QGridLayout>

namespace tw::ui {

PacksDialog::PacksDialog(QWidget *parent, Workspace &workspace)
    : FormDialog(parent, "packsDialog", tr("Starter Packs"), tr("Add"))
    , m_workspace(workspace)
    , m_own(ownFilesFor(workspace.folder()))
    , m_replay(new ReplayPanel(workspace))
{
    auto *choices = new QGridLayout;
    choices->setColumnStretch(1, 1);
    choices->setHorizontalSpacing(16);
    for (const Pack &pack : starterPacks(m_own)) {
        auto *choice = new QCheckBox(shown(pack.title));
        choice->setObjectName(pack.id);
        choice->setChecked(pack.id == selfProtectionPack);
        const int line = choices->rowCount();
        choices->addWidget(choice, line, 0);
        choices->addWidget(Label::note(shown(pack.summary)), line, 1);
        connect(choice, &QCheckBox::toggled, this, [this, id = pack.id](bool ticked) {
            std::erase(m_chosen, id);
            if (ticked)
                m_chosen.push_back(id);
            plan();
        });
    }
    build(column({choices,
                  {row({{m_preview, 1}, m_replay}, 12), 1},
                  Label::note(tr("Once added, they are policies like any other."))},
                 12),
          130);

    connect(&workspace, &Workspace::rulesChanged, this, &PacksDialog::plan);
    setSubmit([this]() -> Result<> {
        TW_TRY(m_workspace.apply(m_changes, tr("add starter packs")));
        return {};
    });
    plan();
}

void PacksDialog::plan()
{
    m_changes = planPacks(m_workspace.rules(), m_own, m_chosen).value();
    m_preview->showChanges(m_changes);
    m_replay->replaySoon(m_changes);
    acceptButton()->setEnabled(!m_changes.isEmpty());
}

} // namespace tw::ui
