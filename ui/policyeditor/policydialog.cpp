#include "ui/policyeditor/policydialog.h"

#include "core/agents/setup/ownprogram.h"
#include "core/base/unicode.h"
#include "core/insight/explain/sample.h"
#include "core/json/write.h"
#include "core/policy/toolkinds.h"
#include "core/rules/wording.h"
#include "ui/look/flatstyle.h"
#include "ui/look/plaintext.h"
#include "ui/workspace/suggestions.h"

#include <QKeyEvent>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>

namespace tw::ui {
namespace {

/// Only such agents can reach Toolwarden's files and commands.
bool isForCodingAgents(const Policy &policy)
{
    return std::ranges::any_of(policy.when, &Condition::isDerived)
           || std::ranges::any_of(policy.targetTags, isToolKind)
           || std::ranges::count(policy.callerTags, "coding-agent") > 0;
}

} // namespace

PolicyDialog::PolicyDialog(QWidget *parent, Workspace &workspace, const std::optional<StoredPolicy> &existing,
                           const Policy &draft)
    : FormDialog(parent, "policyDialog", existing ? tr("Edit Policy") : tr("Create Policy"),
                 existing ? tr("Save") : tr("Create"))
    , m_workspace(workspace)
    , m_existing(existing)
    , m_intent(new SegmentedControl("action", tr("Action"),
                                    {{tr("Allow"), Tone::Good},
                                     {tr("Deny everything"), Tone::Bad},
                                     {tr("Block just these functions"), Tone::Bad},
                                     {tr("Ask"), Tone::Warning}}))
    , m_constraints(new ConstraintsEditor((existing ? existing->rule : draft).constraints))
    , m_replay(new ReplayPanel(workspace))
    , m_jobs(workspace.pool())
{
    fill(existing ? existing->rule : draft);
    layOut();
    suggest();
    setSubmit([this] { return save(); });

    connect(m_intent, &SegmentedControl::chosen, this, &PolicyDialog::refresh);
    connect(m_constraints, &ConstraintsEditor::changed, this, &PolicyDialog::refresh);
    connect(m_conditions, &ConditionsEditor::changed, this, &PolicyDialog::refresh);
    connect(m_lookbacks, &LookbacksEditor::changed, this, &PolicyDialog::refresh);
    connect(m_protect, &QCheckBox::clicked, this, [this] {
        m_choseProtection = true;
        m_replayed.reset();
        refresh();
    });
    for (const QLineEdit *edit : {m_name, m_sample, m_expiry, m_priority})
        connect(edit, &QLineEdit::textChanged, this, &PolicyDialog::refresh);
    for (const ChipEdit *edit : {m_callerTags, m_targetTags, m_functions, m_deniedFunctions})
        connect(edit, &ChipEdit::changed, this, &PolicyDialog::refresh);
    refresh();
    m_asOpened = read().policy;
    m_name->setFocus();
}

void PolicyDialog::keyPressEvent(QKeyEvent *event)
{
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    const Policy policy = read().policy;
    // With nothing but a name, it would allow everything to everyone.
    if (isEnter && !m_existing && policy == Policy{policy.name, policy.description}) {
        focusNextPrevChild(true);
    } else if (event->matches(QKeySequence::Cancel) && policy != m_asOpened && policy != m_warnedOf) {
        m_warnedOf = policy;
        banner()->showMessage(Tone::Warning,
                              tr("Your changes are not saved. Press Escape again to discard them."));
    } else {
        FormDialog::keyPressEvent(event);
    }
}

PolicyDialog *PolicyDialog::review(QWidget *parent, Workspace &workspace, const Draft &draft)
{
    auto *dialog = new PolicyDialog(parent, workspace, std::nullopt, draft.policy);
    if (!draft.caveats.empty())
        dialog->banner()->showMessage(Tone::Warning, sentence(draft.warning()));
    dialog->open();
    return dialog;
}

void PolicyDialog::layOut()
{
    const auto addField = [this](const char *key, const QString &title, QWidget *editor,
                                 QWidget *hint = nullptr) {
        const Field field{fieldLabel(title, editor), new QWidget, editor, new Label({}, Tone::Bad)};
        field.error->setObjectName(std::string(key) + "_error");
        field.error->setWordWrap(true);
        field.error->hide();
        QBoxLayout *line = row({editor});
        if (hint)
            line->addWidget(hint, qobject_cast<Label *>(hint) ? 1 : 0);
        line->setAlignment(Qt::AlignLeft);
        field.box->setLayout(column({line, field.error}, 3));
        m_form->addRow(field.label, field.box);
        m_fields.emplace(key, field);
    };
    m_priority->setFixedWidth(fontMetrics().averageCharWidth() * 14);

    m_expiry->setFixedWidth(fontMetrics().averageCharWidth() * 26);
    m_protect->setObjectName("protectToolwarden");
    m_functions->splitAtSpaces();
    m_deniedFunctions->splitAtSpaces();

    addField("name", tr("&Name"), m_name, m_existing ? nullptr : templatesButton());
    addField("description", tr("D&escription"), m_description);
    addField("action", tr("Action"), m_intent);
    addField("caller_tags", tr("&Caller tags"), m_callerTags);
    addField("target_tags", tr("&Target tags"), m_targetTags);
    addField("allow_functions", tr("Allowed &functions"), m_functions);
    addField("deny_functions", tr("&Denied functions"), m_deniedFunctions);
    addField("when", tr("Only &when"), m_conditions);
    addField("sample", tr("Tr&y"), m_sample);
    addField("after", tr("Ear&lier calls"), m_lookbacks);
    addField("constraints", tr("C&onstraints"), m_constraints);
    addField("priority", tr("&Priority"), m_priority,
             Label::note(tr("Higher is tried first; among equals, the older.")));
    addField("expires_at", tr("E&xpires"), m_expiry,
             Label::note(tr("A date and time, or an age such as 8h.")));

    // The form scrolls, since an imported policy can have more chips and constraints than a screen holds.
    auto *fields = new QWidget;
    fields->setLayout(m_form);
    m_form->setContentsMargins(0, 0, 6, 0);
    auto *scroll = new QScrollArea;
    scroll->setWidget(fields);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    m_effect->setDismissible(false);
    const int height = fields->sizeHint().height() + controlHeight(fontMetrics()) * 15 / 2;
    build(row({{column({{scroll, 1}, m_effect, m_protect}, 12), 1}, m_replay}, 14), 146,
          height / (fontMetrics().height() + 3) + 1);
}

void PolicyDialog::fill(const Policy &policy)
{
    m_enabled = policy.enabled;
    m_name->setText(toQString(policy.name));
    m_description->setText(toQString(policy.description));
    m_intent->setCurrent(policy.action == Action::Allow  ? AllowCalls
                         : policy.action == Action::Ask  ? AskFirst
                         : policy.allowFunctions.empty() ? DenyAll
                                                         : BlockFunctions);
    m_callerTags->setValues(toQStrings(policy.callerTags));
    m_targetTags->setValues(toQStrings(policy.targetTags));
    m_functions->setValues(toQStrings(policy.allowFunctions));
    m_deniedFunctions->setValues(toQStrings(policy.denyFunctions));
    m_conditions->setConditions(policy.when);
    m_lookbacks->showPolicy(policy);
    m_priority->setText(QString::number(policy.priority));
    m_givenExpiry = policy.expiresAt;
    if (policy.expiresAt)
        m_expiry->setText(toQString(formatClockTime(*policy.expiresAt, Zone::Local)));
}

QWidget *PolicyDialog::templatesButton()
{
    auto *button = new QPushButton(tr("Templates"));
    button->setObjectName("templates");
    button->setAutoDefault(false);
    button->setMenu(new QMenu(button));
    for (const Policy &policy : policyTemplates()) {
        button->menu()->addAction(shown(policy.description), this, [this, policy] {
            fill(policy);
            refresh();
        });
    }
    return button;
}

void PolicyDialog::suggest()
{
    loadSuggestions(m_jobs, m_workspace.rules(), [this](const Suggestions &suggestions) {
        m_callerTags->setSuggestions(suggestions.tags);
        m_targetTags->setSuggestions(suggestions.tags);
        m_functions->setSuggestions(suggestions.functions);
        m_deniedFunctions->setSuggestions(suggestions.functions);
    });
}

Result<std::optional<Timestamp>> PolicyDialog::expiry() const
{
    const std::string text = m_expiry->text().trimmed().toStdString();
    if (text.empty())
        return std::optional<Timestamp>();
    if (m_givenExpiry && text == formatClockTime(*m_givenExpiry, Zone::Local))
        return m_givenExpiry;
    const Result<Timestamp> time = parseExpiry(text, now());
    if (!time)
        return invalidField("expires_at", time.error().message);
    return std::optional(*time);
}

PolicyDialog::Reading PolicyDialog::read() const
{
    const Result<std::optional<Timestamp>> expiresAt = expiry();
    const int intent = m_intent->current();
    const auto priority = parseInteger(trimmed(m_priority->text().toStdString()));
    const Result<std::vector<Constraint>> constraints = m_constraints->constraints();
    Reading reading{{.name = editedText(m_name),
                     .description = editedText(m_description),
                     .callerTags = toStrings(m_callerTags->values()),
                     .targetTags = toStrings(m_targetTags->values()),
                     .allowFunctions = intent == DenyAll ? Strings() : toStrings(m_functions->values()),
                     .denyFunctions = toStrings(m_deniedFunctions->values()),
                     .constraints = constraints.value_or(std::vector<Constraint>()),
                     .action = intent == AllowCalls ? Action::Allow
                               : intent == AskFirst ? Action::Ask
                                                    : Action::Deny,
                     .priority = priority.value_or(0),
                     .enabled = m_enabled,
                     .when = m_conditions->conditions(),
                     .expiresAt = expiresAt.value_or(std::nullopt)}};

    const Result<> lookbacks = m_lookbacks->readInto(reading.policy);

    std::vector<Error> &problems = reading.problems = problemsOf(reading.policy);
    // One editor has both of the fields that look back.
    for (Error &problem : problems) {
        if (problem.field == "unless_after")
            problem = invalidField("after", problem.message.substr(problem.field.size() + 2)).value();
    }
    if (!lookbacks)
        problems.push_back(lookbacks.error());
    const StoredPolicy *namesake = findByName(m_workspace.rules().policies, reading.policy.name);
    if (namesake && (!m_existing || namesake->id != m_existing->id))
        problems.push_back(invalidField("name", "another policy has this name").value());
    if (intent == BlockFunctions && reading.policy.allowFunctions.empty())
        problems.push_back(invalidField("allow_functions", "name at least one function to block").value());
    if (!constraints)
        problems.push_back(constraints.error());
    if (!priority)
        problems.push_back(invalidField("priority", "must be a whole number").value());
    if (!expiresAt)
        problems.push_back(expiresAt.error());
    return reading;
}

void PolicyDialog::refresh()
{
    const Reading reading = read();
    const auto &[policy, problems] = reading;
    const bool blocking = m_intent->current() == BlockFunctions;
    const Field &functions = m_fields.at("allow_functions");
    functions.label->setText(blocking                       ? tr("Blocked &functions")
                             : policy.action == Action::Ask ? tr("Ask about &functions")
                                                            : tr("Allowed &functions"));
    m_intent->setText(DenyAll,
                      policy.when.empty() && !policy.looksBack() ? tr("Deny everything") : tr("Deny"));
    m_functions->setWhenEmpty(blocking ? tr("Such as delete_* or Bash")
                                       : tr("All functions; * matches anything, as in get_*"));
    m_form->setRowVisible(functions.box, m_intent->current() != DenyAll);
    m_form->setRowVisible(m_fields.at("deny_functions").box,
                          !blocking || !m_deniedFunctions->values().empty());
    m_deniedFunctions->setWhenEmpty(policy.action == Action::Deny ? tr("No need to name any: all are denied")
                                                                  : tr("None"));

    // A field that is merely not filled in yet is no error until the user tries to save.
    for (const auto &[key, field] : m_fields) {
        const auto problem = std::ranges::find(problems, key, &Error::field);
        const bool unfilled = (key == "name" && policy.name.empty()) || key == "allow_functions";
        const bool isShown = problem != problems.end() && (m_triedToSave || !unfilled);
        field.error->showText(isShown ? sentence(problem->message.substr(key.size() + 2)) : QString());
    }

    showSample(reading);
    m_protect->setVisible(isFirstRestriction(policy));
    if (!m_choseProtection)
        m_protect->setChecked(isForCodingAgents(policy));
    replay(reading);

    if (blocking && policy.allowFunctions.empty())
        return m_effect->showMessage(
            Tone::Accent, tr("Name the functions to block. All others are left to later policies."));
    const bool deniesMoreThanListed = policy.action == Action::Deny && policy.allowFunctions.empty()
                                      && !policy.denyFunctions.empty()
                                      && !m_deniedFunctions->values().contains(u"*");
    m_effect->showMessage(deniesMoreThanListed ? Tone::Warning : Tone::Accent, shown(describeEffect(policy)));
    if (deniesMoreThanListed) {
        m_effect->offer(tr("Block just these"), [this] {
            m_intent->setCurrent(BlockFunctions);
            m_functions->setValues(m_deniedFunctions->values());
            m_deniedFunctions->setValues({});
        });
    }
}

void PolicyDialog::showSample(const Reading &reading)
{
    const Field &field = m_fields.at("sample");
    m_form->setRowVisible(field.box, !reading.policy.when.empty());
    const std::string sample = editedText(m_sample);
    if (sample.empty() || std::ranges::count(reading.problems, "when", &Error::field) > 0)
        return;
    const SampleResult result = trySample(reading.policy, sample);
    field.error->setTone(result.applies ? toneOf(reading.policy.action) : Tone::Neutral);
    field.error->showText(sentence(shortened(result.words, 300)));
}

bool PolicyDialog::isFirstRestriction(const Policy &policy) const
{
    return !m_existing && policy.canDeny()
           && std::ranges::none_of(m_workspace.rules().policies,
                                   [](const StoredPolicy &other) { return other.rule.canDeny(); });
}

ChangeSet PolicyDialog::changesFor(const Policy &policy) const
{
    ChangeSet changes;
    if (isFirstRestriction(policy) && m_protect->isChecked())
        changes = planPacks(m_workspace.rules(), ownFiles(), {std::string(selfProtectionPack)}).value();
    changes.policies.insert(changes.policies.begin(), m_existing ? PolicyChange::editing(*m_existing, policy)
                                                                 : PolicyChange::adding(policy));
    return changes;
}

void PolicyDialog::replay(const Reading &reading)
{
    if (std::ranges::count(reading.problems, "name", &Error::field) != std::ssize(reading.problems)) {
        m_replayed.reset();
        return m_replay->showIdle(tr("The recorded calls are replayed once the policy is complete."));
    }
    // What it is called changes no decision.
    Policy policy = reading.policy;
    policy.name = m_existing ? m_existing->rule.name : std::string();
    policy.description = m_existing ? m_existing->rule.description : std::string();
    if (std::exchange(m_replayed, policy) != policy)
        m_replay->replaySoon(changesFor(policy));
}

Result<> PolicyDialog::save()
{
    m_triedToSave = true;
    refresh();
    const auto [policy, problems] = read();
    if (!problems.empty()) {
        m_fields.at(problems.front().field).editor->setFocus();
        return cancelled();
    }
    const Result<ChangeSet> applied = m_workspace.apply(
        changesFor(policy), (m_existing ? tr("edit “%1”") : tr("create “%1”")).arg(shown(policy.name)));
    if (!applied && applied.error().code == ErrorCode::Conflict && applied.error().field.empty()) {
        explainConflict();
        return cancelled();
    }
    if (!applied)
        return fail(applied.error());
    Q_EMIT saved(applied->isEmpty() ? m_existing->id : applied->policies.front().id);
    return {};
}

/// Says what the other writer did. From here on the dialog edits their version, so saving again is a choice.
void PolicyDialog::explainConflict()
{
    const std::vector<StoredPolicy> &policies = m_workspace.rules().policies;
    const auto theirs = std::ranges::find(policies, m_existing->id, &StoredPolicy::id);
    if (theirs == policies.end()) {
        banner()->showMessage(Tone::Warning,
                              tr("Not saved: this policy was deleted elsewhere while you were editing it."));
        acceptButton()->setText(tr("Create it again"));
        m_existing.reset();
        return;
    }
    const std::string differences =
        joined(describeDifferences(toJson(m_existing->rule), toJson(theirs->rule)), "; ");
    banner()->showMessage(Tone::Warning, tr("Not saved: this policy was changed elsewhere while you were "
                                            "editing it (%1). Cancel to keep that change.")
                                             .arg(shown(shortened(differences, 400))));
    acceptButton()->setText(tr("Overwrite with mine"));
    m_existing = *theirs;
}

} // namespace tw::ui
