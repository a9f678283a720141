#include "ui/skills/skillstab.h"

#include "core/agents/codingagent.h"
#include "core/audit/query.h"
#include "core/platform/system.h"
#include "ui/look/plaintext.h"
#include "ui/skills/skilldialog.h"
#include "ui/widgets/celldelegate.h"

#include <QComboBox>
#include <QDir>

using namespace Qt::StringLiterals;

namespace tw::ui {

SkillsTab::SkillsTab(Workspace &workspace)
    : Tab("skillsPage", tr("Skills"))
    , m_workspace(workspace)
    , m_surveyor(workspace.pool())
    , m_planner(workspace.pool())
{
    m_rows.setHorizontalHeaderLabels({tr("Skill"), tr("State"), tr("Consent"), tr("Calls"), tr("Folder")});
    m_table->setColumnWidths({40, 16, 18, 10, 40});
    m_table->scaleToFit({Name, Folder});
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    build(tr("Agents follow a skill without asking, so choose each one knowingly."),
          row({asPrimary(buttonFor(m_install))}),
          column({m_banner,
                  row({buttonFor(m_review),
                       buttonFor(m_resume),
                       buttonFor(m_update),
                       buttonFor(m_showCalls),
                       {},
                       buttonFor(m_remove)}),
                  {m_panel, 1}}));
    connectActions();
    updateActions();
}

void SkillsTab::connectActions()
{
    const auto plans = [this](QAction *action,
                              Result<SkillPlan> (*make)(const KnownSkill &, const Supervision &)) {
        connect(action, &QAction::triggered, this, [this, make] {
            plan([make, skill = *selected()](Backend &, const Supervision &supervision) {
                return make(skill, supervision);
            });
        });
    };
    plans(m_review, [](const KnownSkill &skill, const Supervision &) { return SkillPlan::review(skill); });
    plans(m_resume, SkillPlan::resume);
    plans(m_update, [](const KnownSkill &skill, const Supervision &supervision) {
        return SkillPlan::update(skill, {}, supervision);
    });
    plans(m_remove,
          [](const KnownSkill &skill, const Supervision &) { return SkillPlan::remove(skill, true); });
    plans(m_removeFiles,
          [](const KnownSkill &skill, const Supervision &) { return SkillPlan::remove(skill, false); });
    connect(m_install, &QAction::triggered, this, &SkillsTab::askForSource);
    connect(m_showCalls, &QAction::triggered, this, [this] {
        Q_EMIT searchRequested(QString::fromStdString(fieldTerm(queryField("skill"), selected()->name)));
    });
    connect(m_table, &QTableView::clicked, this, [this](const QModelIndex &index) {
        if (index.column() == Calls)
            m_showCalls->trigger();
    });
    connect(m_table, &QTableView::activated, m_review, &QAction::trigger);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &SkillsTab::updateActions);
}

void SkillsTab::showEvent(QShowEvent *)
{
    reload();
}

void SkillsTab::reload()
{
    m_surveyor.restart([](Backend &backend) { return backend.skills().survey(); },
                       [this](Result<std::vector<KnownSkill>> skills) {
                           if (skills)
                               showSkills(std::move(*skills));
                           else
                               m_panel->showMessage({"warning", tr("The skills cannot be listed"),
                                                     sentence(skills.error().message)});
                       });
}

void SkillsTab::showSkills(std::vector<KnownSkill> skills)
{
    const KnownSkill chosen = selected() ? *selected() : KnownSkill();
    m_rows.setRowCount(0);
    m_skills = std::move(skills);
    for (const KnownSkill &skill : m_skills) {
        constexpr std::array tones{Tone::Good, Tone::Bad, Tone::Warning, Tone::Neutral, Tone::Warning};
        const auto &record = skill.record;
        m_rows.appendRow(
            {twoLineItem(shown(skill.name), shown(skill.description)),
             chipItem({shown(nameOf(skill.state())), tones.at(std::size_t(skill.state()))}),
             record
                 ? twoLineItem(shown(record->consentedBy),
                               shown(formatClockTime(record->consentedAt, m_workspace.preferences().zone())))
                 : new QStandardItem(u"–"_s),
             chipItem({shown(counted(skill.calls, "call")), skill.calls > 0 ? Tone::Accent : Tone::Neutral,
                       skill.calls > 0 ? Chip::Shape::Tag : Chip::Shape::Word}),
             twoLineItem(skill.path.empty() ? u"–"_s : shownPath(skill.path), shown(skill.warning()))});
        if (skill.name == chosen.name && skill.path == chosen.path)
            m_table->selectRow(m_rows.rowCount() - 1);
    }
    if (m_skills.empty())
        m_panel->showMessage(
            {"skill", tr("No skills yet"),
             tr("Install one from a folder or a git URL. You see what it holds first, and approve each "
                "command that it wants to run."),
             m_install});
    else
        m_panel->showContent();
    updateActions();
}

const KnownSkill *SkillsTab::selected() const
{
    const int line = m_table->selectedRow();
    return line < 0 || line >= std::ssize(m_skills) ? nullptr : &m_skills[line];
}

void SkillsTab::updateActions()
{
    const KnownSkill *skill = selected();
    for (QAction *action : {m_review, m_remove, m_removeFiles})
        action->setEnabled(skill && !skill->path.empty());
    m_resume->setEnabled(skill && skill->state() == SkillState::Incomplete);
    m_update->setEnabled(skill && skill->record && !skill->record->source.empty());
    m_showCalls->setEnabled(skill && skill->calls > 0);
}

void SkillsTab::askForSource()
{
    auto *dialog = new FormDialog(this, "sourceDialog", tr("Install a Skill"), tr("Look at it"));
    QLineEdit *source = makeLineEdit("skillSource", tr("Folder or git URL"),
                                     tr("A folder, or a git URL with #folder if needed"));
    source->setText(m_unreadSource);
    auto *browse = new QPushButton(tr("Choose…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, dialog, [dialog, source] {
        chooseFiles(
            dialog, FileChoice::Folder, tr("The Skill’s Folder"), {}, {},
            [source](const Strings &paths) { source->setText(QString::fromStdString(paths.front())); });
    });
    auto *from = new QWidget;
    from->setLayout(row({{source, 1}, browse}));
    from->setFocusProxy(source);
    auto *destination = new QComboBox;
    destination->setObjectName("skillsFolder");
    destination->addItem(tr("Any agent (%1)").arg(shownPath(skillsFolderFor(""))), QString());
    for (const CodingAgent *agent : codingAgents())
        destination->addItem(
            u"%1 (%2)"_s.arg(shown(agent->about.title), shownPath(skillsFolderFor(agent->about.id))),
            shown(agent->about.id));

    dialog->build(column({Label::note(tr("Nothing is copied or run before you have seen it.")),
                          form({{tr("From"), from}, {tr("For"), destination}})}),
                  80);
    dialog->setSubmit([this, source, destination]() -> Result<> {
        std::string place = editedText(source);
        if (place.empty())
            return invalid("name a folder or a git URL");
        m_unreadSource = source->text();
        if (place.starts_with("~/"))
            place.replace(0, 1, homeFolder());
        plan([place, folder = skillsFolderFor(destination->currentData().toString().toStdString())](
                 Backend &backend, const Supervision &supervision) {
            return backend.skills().planInstall(place, folder, supervision);
        });
        return {};
    });
    dialog->open();
}

void SkillsTab::plan(const Planner &planner)
{
    m_banner->showProgress(tr("Reading the skill…"), [this] {
        m_planner.cancel();
        m_banner->hide();
    });
    m_planner.restart(
        [planner](Backend &backend) {
            return planner(backend,
                           {.shouldStop = [&backend] { return backend.stopToken().stop_requested(); }});
        },
        [this](Result<SkillPlan> planned) {
            if (!planned)
                return m_banner->showMessage(
                    Tone::Bad, tr("Nothing was changed. %1").arg(shown(planned.error().message)));
            m_banner->hide();
            m_unreadSource.clear();
            auto *dialog = new SkillDialog(this, m_workspace, std::move(*planned));
            connect(dialog, &SkillDialog::ended, this, &SkillsTab::reload);
            dialog->open();
        });
}

} // namespace tw::ui
