#include "ui/skills/skilldialog.h"

#include "core/base/unicode.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/factsview.h"

#include <QApplication>
#include <QScrollBar>

namespace tw::ui {
namespace {

QString verbOf(const SkillPlan &plan)
{
    if (plan.isReview())
        return SkillDialog::tr("Consent to");
    return plan.phase == SkillPhase::Install  ? SkillDialog::tr("Install")
           : plan.phase == SkillPhase::Update ? SkillDialog::tr("Update")
                                              : SkillDialog::tr("Remove");
}

Card *framed(QWidget *content)
{
    return new Card(withMargins(column({content}), 10));
}

} // namespace

SkillDialog::SkillDialog(QWidget *parent, Workspace &workspace, SkillPlan plan)
    : FormDialog(parent, "skillDialog", tr("%1 “%2”").arg(verbOf(plan), shown(plan.manifest.name)),
                 !plan.commands.empty() ? tr("Go on to the commands")
                 : plan.isReview()      ? tr("Consent")
                                        : verbOf(plan))
    , m_plan(std::move(plan))
    , m_jobs(workspace.pool())
{
    m_overview = makeOverview();
    m_consent = makeConsent();
    m_consent->hide();
    build(column({m_overview, m_consent}), 104);
    setSubmit([this] {
        if (m_overview->isVisible())
            start();
        return cancelled();
    });

    connect(m_approve, &QAction::triggered, this, [this] { answer(true); });
    connect(m_decline, &QAction::triggered, this, [this] { answer(false); });
    connect(m_stop, &QAction::triggered, this, [this] { m_link->stop = true; });
    connect(&m_outputTimer, &QTimer::timeout, this, &SkillDialog::showOutput);
    // The second half of a double click must not approve a command that has only just appeared.
    m_readingTimer.setSingleShot(true);
    m_readingTimer.setInterval(QApplication::doubleClickInterval() + 200);
    connect(&m_readingTimer, &QTimer::timeout, this, [this] { m_approve->setEnabled(true); });
}

SkillDialog::~SkillDialog()
{
    m_link->stop = true;
    m_link->answers.close();
}

QWidget *SkillDialog::makeOverview()
{
    FactsView::Facts facts;
    for (const auto &[name, value] : m_plan.facts())
        facts.append(
            {shown(name), name == "Folder" || name == "From" ? shownPath(value) : shownLines(value)});
    auto *about = new FactsView("skillFacts", tr("About the skill"));
    about->showFacts(facts);
    about->setMinimumHeight(fontMetrics().height() * 13);

    const bool isUpdate = m_plan.phase == SkillPhase::Update;
    auto *files = new TextView("skillFiles", tr("Files"));
    // A skill is instructions to an agent, so they are worth reading too.
    const std::string instructions =
        m_plan.files.contains("SKILL.md") ? "\nSKILL.md:\n\n" + m_plan.files.at("SKILL.md").bytes : "";
    files->showText(shownLines(!isUpdate                ? listingOf(m_plan.files) + instructions
                               : m_plan.changes.empty() ? "No file has changed."
                                                        : m_plan.changes),
                    isUpdate ? TextView::Syntax::Diff : TextView::Syntax::Plain);
    auto *overview = new QWidget;
    overview->setLayout(column(
        {framed(about), Label::heading(isUpdate ? tr("What changes") : tr("Files")), {framed(files), 1}}));
    return overview;
}

QWidget *SkillDialog::makeConsent()
{
    m_step->setObjectName("step");
    m_effects->setObjectName("commandEffects");
    m_command->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    m_output->setMaximumBlockCount(2000);
    QBoxLayout *buttons = row({{m_extent, 1}});
    for (QAction *action : {m_stop, m_decline, m_approve}) {
        QPushButton *button = buttonFor(action);
        // Enter must never approve.
        button->setAutoDefault(false);
        buttons->addWidget(button);
        action->setEnabled(false);
    }
    auto *consent = new QWidget;
    consent->setLayout(column({m_step,
                               m_description,
                               {framed(m_command), 1},
                               m_effects,
                               buttons,
                               Label::heading(tr("Output")),
                               {framed(m_output), 1}}));
    return consent;
}

void SkillDialog::start()
{
    acceptButton()->hide();
    m_overview->setVisible(m_plan.commands.empty());
    m_consent->setVisible(!m_plan.commands.empty());
    m_outputTimer.start(std::chrono::milliseconds(50));
    setSubmit(cancelled);
    const auto job = [this, link = m_link](Backend &backend) {
        const auto approves = [&](std::int64_t index) {
            m_jobs.report(backend, [this, index] { ask(index); });
            return link->answers.pop().value_or(false);
        };
        const auto collect = [&](std::string_view text) {
            const std::scoped_lock lock(link->mutex);
            link->unshown = std::string(lastBytes(link->unshown.append(text), 20'000));
        };
        return backend.skills().run(m_plan, approves, {collect, [&] { return link->stop.load(); }});
    };
    m_jobs.run(job, std::bind_front(&SkillDialog::showEnd, this));
}

void SkillDialog::ask(std::int64_t index)
{
    const SkillCommand &command = m_plan.commands.at(index);
    m_step->setText(tr("Command %1 of %2").arg(index + 1).arg(m_plan.commands.size()));
    m_description->showText(
        command.description.empty() ? QString() : tr("The skill says: %1").arg(shown(command.description)));
    m_command->showText(shownLines(visibleCommand(command.text)));
    m_effects->showText(tr("Effects: %1").arg(shown(shortened(m_plan.effectsOf(command.text), 600))));
    m_extent->setText(tr("%1, %2. It runs as you, in the skill’s folder.")
                          .arg(shown(counted(std::ssize(splitLines(command.text)), "line")),
                               shown(formatBytes(std::ssize(command.text)))));
    m_command->setFocus();
    m_stop->setEnabled(false);
    m_decline->setEnabled(true);
    m_readingTimer.start();
}

void SkillDialog::answer(bool approved)
{
    m_readingTimer.stop();
    m_approve->setEnabled(false);
    m_decline->setEnabled(false);
    m_stop->setEnabled(approved);
    m_link->answers.push(approved);
}

void SkillDialog::showOutput()
{
    const std::scoped_lock lock(m_link->mutex);
    if (m_link->unshown.empty())
        return;
    m_output->moveCursor(QTextCursor::End);
    m_output->insertPlainText(shownLines(std::exchange(m_link->unshown, {})));
    m_output->ensureCursorVisible();
}

void SkillDialog::showEnd(const Result<SkillResult> &result)
{
    showOutput();
    m_readingTimer.stop();
    for (QAction *action : {m_stop, m_decline, m_approve})
        action->setEnabled(false);
    banner()->showMessage(!result              ? Tone::Bad
                          : result->isComplete ? Tone::Good
                                               : Tone::Warning,
                          result ? shown(result->summary) : sentence(result.error().message));
    offerOnlyClose();
    Q_EMIT ended();
    if (m_link->answers.isClosed())
        FormDialog::reject();
}

void SkillDialog::reject()
{
    // It closes once the no is on record and the previous files are back.
    m_link->stop = true;
    m_link->answers.close();
    if (!m_jobs.isBusy())
        FormDialog::reject();
}

} // namespace tw::ui
