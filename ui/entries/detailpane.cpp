#include "ui/entries/detailpane.h"

#include "core/audit/countnote.h"
#include "core/json/write.h"
#include "core/rules/wording.h"
#include "ui/entries/callactions.h"
#include "ui/entries/entrycells.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/formdialog.h"

#include <QAction>

namespace tw::ui {
namespace {

/// `version` is the admin entry whose "after" is the rule.
template<class Rule>
void showRuleAsItStood(QWidget *parent, const Entry &version, const Rule &rule,
                       const std::vector<Stored<Rule>> &today, Zone zone)
{
    auto *dialog =
        new FormDialog(parent, "ruleDialog", DetailPane::tr("The %1 as it stood").arg(shown(Rule::noun)));
    const Stored<Rule> *current = findByName(today, rule.name);
    const bool unchanged = current && current->rule == rule;
    auto *standing = new Banner("ruleStanding");
    standing->setDismissible(false);
    standing->showMessage(
        unchanged ? Tone::Good : Tone::Warning,
        unchanged ? DetailPane::tr("It is the same today.")
        : current ? DetailPane::tr("It has changed since: %1")
                        .arg(shown(joined(describeDifferences(toJson(rule), toJson(current->rule)), "; ")))
                  : DetailPane::tr("It has since been renamed or deleted."));
    auto *effect = new Label(shown(describeEffect(rule)));
    effect->setWordWrap(true);
    auto *text = new TextView("ruleText", DetailPane::tr("The rule as JSON"));
    text->showText(shownLines(json::writeIndented(toJson(rule))), TextView::Syntax::Json);
    text->setMinimumHeight(text->fontMetrics().height() * 16);
    auto *author =
        Label::note(DetailPane::tr("Saved by %1 on %2.")
                        .arg(shown(version.caller.value_or("")), shown(formatClockTime(version.time, zone))));
    dialog->build(column({effect, author, standing, {new Card(withMargins(column({text}), 10)), 1}}), 80);
    dialog->open();
}

} // namespace

DetailPane::DetailPane(Workspace &workspace, EntrySelection &selection, Place place)
    : m_workspace(workspace)
    , m_selection(selection)
    , m_jobs(workspace.pool())
{
    setObjectName("detailPane");
    m_asJson->setCheckable(true);
    m_asJson->setToolTip(tr("Show all arguments as JSON"));
    m_resultAsJson->setCheckable(true);
    m_resultAsJson->setToolTip(tr("Show the whole result as JSON"));
    m_title->setElided();
    QAbstractItemView &view = selection.view();

    QAction *close = makeAction(this, "closeDetail", tr("Close the details"), icon("close"), Qt::Key_Escape);
    QBoxLayout *heading = row({{row({iconButtonFor(close), {m_title, 1}}, 2), 1}, m_ruleButton});
    if (place == Place::AmongCalls) {
        m_openSession =
            makeAction(&view, "openSession", tr("Open its session"), icon("session"), Qt::CTRL | Qt::Key_O);
        m_openSession->setIconText(tr("Session"));
        heading->addWidget(buttonFor(m_openSession));
        connect(m_openSession, &QAction::triggered, this,
                [this] { Q_EMIT m_workspace.sessionRequested(m_selection.current()); });
        connect(&view, &QAbstractItemView::doubleClicked, m_openSession, &QAction::trigger);
    }
    if (place != Place::AmongAdminChanges) {
        const auto *calls = new CallActions(workspace, selection);
        addActions(view.actions());
        m_callButtons = {buttonFor(calls->why()), buttonFor(calls->draft())};
        heading->addWidget(iconButtonFor(calls->note()));
        for (QWidget *button : m_callButtons)
            heading->addWidget(button);
    }
    setLayout(column({heading, m_earlier, {row({{m_facts, 4}, {m_arguments, 5}, {m_result, 5}}, 20), 1}}, 2));
    layout()->setContentsMargins(12, 6, 8, 8);
    hide();

    connect(&selection, &EntrySelection::currentChanged, this, &DetailPane::showEntry);
    connect(close, &QAction::triggered, &view, [&view] {
        view.clearSelection();
        view.setFocus();
    });
    connect(m_asJson, &QAction::toggled, this, &DetailPane::present);
    connect(m_resultAsJson, &QAction::toggled, this, &DetailPane::present);
    connect(m_openRule, &QAction::triggered, this, &DetailPane::openRule);
    connect(&workspace.preferences(), &Preferences::zoneChanged, this, &DetailPane::present);
}

void DetailPane::showEntry(EntryId id)
{
    if (m_openSession)
        m_openSession->setEnabled(id != EntryId());
    m_jobs.cancel();
    if (id == EntryId())
        return hide();
    m_jobs.run(
        [id](Backend &backend) -> Result<EntryDetail> {
            TW_ASSIGN(Entry entry, backend.trail().entry(id));
            EntryDetail detail = EntryDetail::of(std::move(entry));
            TW_ASSIGN(detail.notes, backend.sessions().notesOn(id));
            return detail;
        },
        [this](Result<EntryDetail> detail) {
            m_detail = detail ? std::move(*detail)
                              : EntryDetail{.result = {tr("Error"), sentence(detail.error().message)}};
            present();
            show();
        });
}

void DetailPane::present()
{
    const Entry &entry = m_detail.entry;
    m_title->setText(shown(entry.function));
    presentFacts(entry);
    m_earlier->setRows(CountNote::in(entry).earlierRows);
    m_openRule->setText(entry.allowlist ? tr("Allowlist as it stood") : tr("Policy as it stood"));
    m_ruleButton->setVisible(entry.ruleVersion.has_value());
    m_asJson->setVisible(m_detail.rawArguments.has_value());
    m_arguments->setSection(m_asJson->isChecked() && m_detail.rawArguments ? *m_detail.rawArguments
                                                                           : m_detail.arguments,
                            m_selection.marks());
    m_resultAsJson->setVisible(m_detail.rawResult.has_value());
    m_result->setSection(m_resultAsJson->isChecked() && m_detail.rawResult ? *m_detail.rawResult
                                                                           : m_detail.result,
                         m_selection.marks());
    m_result->setVisible(!isSessionEvent(entry.kind));
    for (QWidget *button : m_callButtons)
        button->setVisible(entry.kind == Kind::Call);
    if (m_openSession) {
        m_openSession->setEnabled(entry.session.has_value());
        // From a dialog, the session would open behind it.
        m_openSession->setVisible(!qobject_cast<QDialog *>(window()));
    }
}

void DetailPane::presentFacts(const Entry &entry)
{
    FactsView::Facts facts;
    const auto add = [&](const QString &name, const OptionalText &value) {
        if (value && !value->empty())
            facts.append({name, shown(*value)});
    };
    const bool isCall = entry.kind == Kind::Call;
    Strings outcome{statusText(entry.status).toStdString()};
    if (entry.exitCode)
        outcome.push_back(tr("exit code %1").arg(*entry.exitCode).toStdString());
    if (entry.durationMs)
        outcome.push_back(formatDuration(Milliseconds(*entry.durationMs)));
    for (const Note &note : m_detail.notes)
        add(tr("Note"), note.text + " (" + note.by + ')');
    if (isCall) {
        add(tr("Status"), joined(outcome, ", "));
        const std::string observed =
            entry.enforced == false ? tr(" (observed, not enforced)").toStdString() : "";
        add(tr("Decision"), entry.decision ? std::string(nameOf(*entry.decision)) + observed
                                           : tr("none on record").toStdString());
    }
    facts += factsOfEffects(m_detail.effects);
    add(tr("Secrets shown"), joined(tagsIn(entry.secretsInOutput).value_or(Strings()), ", "));
    add(tr("Policy"), entry.policy);
    add(tr("Allowlist"), entry.allowlist);
    add(tr("Reason"), entry.reason);
    add(tr("Answered by"), entry.answeredBy);
    const Zone zone = m_workspace.preferences().zone();
    add(tr("Time"), formatClockTime(entry.time, zone) + (zone == Zone::Utc ? " UTC" : "")
                        + (entry.timeIsApproximate ? tr(" (approximate)").toStdString() : ""));
    add(tr("Machine"), entry.machine);
    add(tr("User"), entry.user);
    add(entry.kind == Kind::Admin ? tr("Who") : tr("Agent"), entry.caller);
    add(tr("Caller tags"), joined(tagsIn(entry.callerTags).value_or(Strings()), ", "));
    add(tr("Subagent"), entry.subagent);
    add(isCall ? tr("Target") : tr("Name"), entry.target);
    add(tr("Target tags"), joined(tagsIn(entry.targetTags).value_or(Strings()), ", "));
    add(tr("Session"), entry.session);
    add(tr("Skill"), entry.skill);
    add(tr("Folder"), entry.cwd);
    add(tr("Source"), entry.source);
    add(tr("Call id"), entry.callId);
    add(tr("Entry"), std::to_string(number(entry.id)));
    m_facts->showFacts(facts);
}

void DetailPane::openRule()
{
    m_jobs.run(
        [id = *m_detail.entry.ruleVersion](Backend &backend) { return backend.trail().entry(id); },
        [this](const Result<Entry> &version) {
            const json::Value rule = version ? json::Value(valueOf(version->input)["after"]) : json::Value();
            const Zone zone = m_workspace.preferences().zone();
            if (const Result<Policy> policy = policyFromJson(rule))
                showRuleAsItStood(this, *version, *policy, m_workspace.rules().policies, zone);
            else if (const Result<Allowlist> allowlist = allowlistFromJson(rule))
                showRuleAsItStood(this, *version, *allowlist, m_workspace.rules().allowlists, zone);
            else
                Q_EMIT m_workspace.problem(
                    tr("The record of that rule cannot be read. Verify the audit trail to find out why."));
        });
}

} // namespace tw::ui
