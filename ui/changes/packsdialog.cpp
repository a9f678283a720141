#include "ui/changes/packsdialog.h"

#include "core/agents/setup/ownprogram.h"
#include "ui/look/plaintext.h"

#include <QCheckBox>
#include <QGridLayout>

namespace tw::ui {

PacksDialog::PacksDialog(QWidget *parent, Workspace &workspace)
    : FormDialog(parent, "packsDialog", tr("Starter Packs"), tr("Add"))
    , m_workspace(workspace)
    , m_own(ownFiles())
    , m_replay(new ReplayPanel(workspace))
{
    auto *choices = new QGridLayout;
    choices->setColumnStretch(1, 1);
    choices->setHorizontalSpacing(16);
    for (const Pack &pack : starterPacks(m_own))
        addChoice(choices, pack);
    m_kept->setObjectName("keptEdits");
    build(column({choices, {row({{m_preview, 1}, m_replay}, 12), 1}, m_kept}, 12), 140);

    connect(&workspace, &Workspace::rulesChanged, this, &PacksDialog::plan);
    setBackgroundSubmit([this](const Finish &finish) {
        m_workspace.applyInBackground(m_changes, tr("add starter packs"), finish);
    });
    plan();
}

void PacksDialog::addChoice(QGridLayout *choices, const Pack &pack)
{
    const bool isOutdated = pack.isOutdatedIn(m_workspace.rules());
    const bool isAdded = pack.versionIn(m_workspace.rules()).has_value();
    auto *choice = new QCheckBox(shown(pack.title));
    choice->setObjectName(pack.id);
    const int line = choices->rowCount();
    choices->addWidget(choice, line, 0);
    choices->addWidget(Label::note(shown(pack.summary)), line, 1);
    choices->addWidget(new Label(isOutdated           ? tr("Update available")
                                 : isAdded            ? tr("Added")
                                 : pack.isRecommended ? tr("Recommended")
                                                      : QString()),
                       line, 2);
    choice->setChecked(isOutdated || (pack.isRecommended && !isAdded));
    if (choice->isChecked())
        m_chosen.push_back(pack.id);
    connect(choice, &QCheckBox::toggled, this, [this, id = pack.id](bool ticked) {
        std::erase(m_chosen, id);
        if (ticked)
            m_chosen.push_back(id);
        plan();
    });
}

void PacksDialog::plan()
{
    const PackUpdate update =
        m_chosen.empty() ? PackUpdate() : planPackUpdate(m_workspace.rules(), m_own, m_chosen);
    m_changes = planPacks(m_workspace.rules(), m_own, m_chosen).value();
    std::ranges::copy(update.changes.policies, std::back_inserter(m_changes.policies));
    acceptButton()->setText(update.packs.empty() ? tr("Add") : tr("Apply"));
    m_kept->setText(update.kept.empty()
                        ? tr("Once added, they are policies like any other, and an update keeps your edits.")
                        : tr("These stay as you changed them: %1.").arg(shown(joined(update.kept, ", "))));
    m_preview->showChanges(m_changes);
    m_replay->replaySoon(m_changes);
    acceptButton()->setEnabled(!m_changes.isEmpty());
}

} // namespace tw::ui
