#include "ui/policies/trypanel.h"

#include "core/base/unicode.h"

#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/rules/localfacts.h"
#include "ui/look/plaintext.h"
#include "ui/workspace/suggestions.h"

namespace tw::ui {

TryPanel::TryPanel(Workspace &workspace)
    : m_workspace(workspace)

    , m_jobs(workspace.pool())
{
    setObjectName("tryPanel");
    setFocusProxy(m_callerTags);
    m_arguments->setFont(codeFont(font()));
    m_verdict->setDismissible(false);
    m_steps->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);

    QLayout *fields = form({{tr("Caller tags"), m_callerTags},
                            {tr("Target tags"), m_targetTags},
                            {tr("Function"), m_function},
                            {tr("Arguments"), m_arguments}});
    setLayout(withMargins(row({{column({Label::heading(tr("Try a call"), 1.1), fields, {}}), 2},
                               {column({m_verdict, {m_steps, 1}}, 4), 3}},
                              20),
                          12));

    for (const ChipEdit *edit : {m_callerTags, m_targetTags})
        connect(edit, &ChipEdit::changed, this, &TryPanel::decide);
    for (const QLineEdit *edit : {m_function, m_arguments})
        connect(edit, &QLineEdit::textChanged, this, &TryPanel::decide);
    connect(&workspace, &Workspace::rulesChanged, this, [this] {
        m_decider.reset();
        decide();
    });
    decide();
}

void TryPanel::showEvent(QShowEvent *)
{
    loadSuggestions(m_jobs, m_workspace.rules(), [this](const Suggestions &suggestions) {
        m_callerTags->setSuggestions(suggestions.tags);
        m_targetTags->setSuggestions(suggestions.tags);
    });
}

void TryPanel::setCall(const Call &call)
{
    m_callerTags->setValues(toQStrings(call.callerTags.value_or(Strings())));
    m_targetTags->setValues(toQStrings(call.targetTags.value_or(Strings())));
    m_function->setText(toQString(call.function));
    m_arguments->setText(toQString(json::write(call.input)));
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
    m_steps->showSteps({});
    if (m_function->text().trimmed().isEmpty())
        return m_verdict->showMessage(
            Tone::Neutral, tr("Name a function to see what would be decided. Nothing is run or recorded."));
    const Result<Call> call = typedCall();
    if (!call)
        return m_verdict->showMessage(Tone::Warning, sentence(call.error().message));

    if (!m_decider)
        m_decider = deciderFor(m_workspace.rules());
    const auto [decision, steps] = Explanation::of(*m_decider, *call);
    const bool stillRuns =
        decision.action != Action::Allow && m_workspace.rules().settings.mode == Mode::Observe;
    m_verdict->showMessage(toneOf(decision.action),
                           shown(describeVerdict(decision))
                               + (stillRuns ? tr(" In observe mode it would still run.") : QString()));
    m_steps->showSteps(steps);
}

} // namespace tw::ui
