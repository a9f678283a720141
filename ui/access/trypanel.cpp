#include "ui/access/trypanel.h"

#include "core/json/parse.h"
#include "core/policy/wording.h"
#include "ui/look/plaintext.h"
#include "ui/session/suggestions.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/tableview.h"

#include <QHeaderView>

namespace tw::ui {

TryPanel::TryPanel(Session &session)
    : m_session(session)
    , m_steps(0, 3)
    , m_worker(session.folder())
{
    setObjectName("tryPanel");
    setFocusProxy(m_callerTags);
    m_arguments->setFont(codeFont(font()));
    m_verdict->setDismissible(false);
    auto *steps = new TableView("trySteps", tr("Each policy's part"), &m_steps);
    steps->horizontalHeader()->hide();
    steps->setColumnWidths({12, 28, 0});
    steps->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);

    QLayout *fields = form({{tr("Caller tags"), m_callerTags},
                            {tr("Target tags"), m_targetTags},
                            {tr("Function"), m_function},
                            {tr("Arguments"), m_arguments}});
    setLayout(withMargins(row({{column({Label::heading(tr("Try a call"), 1.1), fields, {}}), 2},
                               {column({m_verdict, {steps, 1}}, 4), 3}},
                              20),
                          12));

    for (const ChipEdit *edit : {m_callerTags, m_targetTags})
        connect(edit, &ChipEdit::changed, this, &TryPanel::decide);
    for (const QLineEdit *edit : {m_function, m_arguments})
        connect(edit, &QLineEdit::textChanged, this, &TryPanel::decide);
    connect(&session, &Session::rulesChanged, this, [this] {
        m_decider.reset();
        decide();
    });
    decide();
}

void TryPanel::showEvent(QShowEvent *)
{
    loadSuggestions(m_worker, m_session.rules(), [this](const Suggestions &suggestions) {
        m_callerTags->setSuggestions(suggestions.tags);
        m_targetTags->setSuggestions(suggestions.tags);
    });
}

Result<Call> TryPanel::typedCall() const
{
    Call call{.function = m_function->text().toStdString(),
              .callerTags = toStrings(m_callerTags->values()),
              .targetTags = toStrings(m_targetTags->values())};
    if (!m_arguments->text().trimmed().isEmpty()) {
        TW_ASSIGN(call.input, json::parse(m_arguments->text().toStdString()).within("arguments"));
    }
    return call;
}

void TryPanel::decide()
{
    m_steps.setRowCount(0);
    if (m_function->text().trimmed().isEmpty())
        return m_verdict->showMessage(
            Tone::Neutral, tr("Name a function to see what would be decided. Nothing is run or recorded."));
    const Result<Call> call = typedCall();
    if (!call)
        return m_verdict->showMessage(Tone::Warning, sentence(call.error().message));

    if (!m_decider)
        m_decider.emplace(m_session.rules());
    const Decision decision = m_decider->decide(*call);
    const bool allowed = decision.action == Action::Allow;
    QString text = allowed                          ? tr("Allowed")
                   : decision.action == Action::Ask ? tr("Held for a person")
                                                    : tr("Denied");
    if (decision.matched())
        text += (decision.policy ? tr(" by “%1”") : tr(" by the allowlist “%1”"))
                    .arg(shown(decision.policy ? *decision.policy : *decision.allowlist));
    text += tr(": %1.").arg(shown(decision.reason));
    if (!allowed && m_session.rules().settings.mode == Mode::Observe)
        text += tr(" In observe mode it would still run.");
    m_verdict->showMessage(toneOf(decision.action), text);
    showSteps(*call, decision);
}

/// Each part of the call with its answer, then each policy's finding for the part that decided.
void TryPanel::showSteps(const Call &call, const Decision &decision)
{
    const std::vector<PartDecision> parts = m_decider->decideParts(call);
    const std::size_t strictest = decidingPart(parts);
    for (std::size_t i = 0; i < parts.size() && !decision.allowlist; ++i) {
        const auto &[part, answer] = parts[i];
        if (!parts[i].isSilent() && !part.describe().empty())
            addStep({shown(nameOf(answer.action)), toneOf(answer.action)},
                    answer.policy.value_or(tr("No policy").toStdString()), part.describe(), i == strictest);
    }
    const bool hasParts = m_steps.rowCount() > 0;
    findChild<TableView *>()->scrollToTop();

    const std::vector<StoredPolicy> &policies = m_decider->engine().policies();
    const std::vector<Finding> findings = decision.allowlist
                                              ? std::vector(policies.size(), Finding::NotReached)
                                              : m_decider->explain(call, parts[strictest].part);
    for (std::size_t i = 0; i < policies.size(); ++i) {
        const bool decided = decides(findings[i]);
        const Chip chip = decided ? Chip{tr("decided"), toneOf(decision.action)}
                          : findings[i] == Finding::NotReached
                              ? Chip{tr("not reached"), Tone::Neutral, Chip::Shape::Word}
                              : Chip{tr("skipped")};
        const QModelIndex step = addStep(chip, policies[i].rule.name,
                                         describeFinding(findings[i], policies[i].rule, decision), decided);
        if (decided && !hasParts)
            findChild<TableView *>()->scrollTo(step);
    }
}

QModelIndex TryPanel::addStep(const Chip &chip, const std::string &name, const std::string &words,
                              bool stands)
{
    const QList items{chipItem(chip), new QStandardItem(shown(name)), new QStandardItem(shown(words))};
    for (QStandardItem *item : items) {
        item->setData(!stands && item != items.first(), MutedRole);
        item->setToolTip(asToolTip(item->text()));
    }
    m_steps.appendRow(items);
    return items.first()->index();
}

} // namespace tw::ui
