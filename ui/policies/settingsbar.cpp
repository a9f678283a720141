#include "ui/policies/settingsbar.h"

#include "ui/replay/proposal.h"

namespace tw::ui {

SettingsBar::SettingsBar(Workspace &workspace)
    : m_workspace(workspace)
    , m_mode(new SegmentedControl(
          "mode", tr("Mode"),
          {{tr("Enforce"), Tone::Accent, tr("A denied call does not run")},
           {tr("Observe"), Tone::Warning, tr("Decisions are recorded, and nothing is blocked")}}))
    , m_unmatched(new SegmentedControl(
          "unmatched", tr("Unmatched calls"),
          {{tr("Allow"), Tone::Good}, {tr("Deny"), Tone::Bad}, {tr("Ask"), Tone::Warning}}))
{
    m_meaning->setElided();
    setLayout(row({row({new Label(tr("Mode")), m_mode}),
                   row({new Label(tr("Unmatched calls")), m_unmatched}),
                   {m_meaning, 1}},
                  22));
    layout()->setContentsMargins(12, 8, 12, 8);

    connect(m_mode, &SegmentedControl::chosen, this, [this](int index) {
        Settings after = m_workspace.rules().settings;
        after.mode = Mode(index);
        change(after, after.mode == Mode::Enforce ? tr("enforce the rules") : tr("only observe"),
               tr("Enforce"));
    });
    connect(m_unmatched, &SegmentedControl::chosen, this, [this](int index) {
        Settings after = m_workspace.rules().settings;
        after.unmatched = Action(index);
        change(after, tr("change the answer for unmatched calls"), tr("Change"));
    });
    connect(&workspace, &Workspace::rulesChanged, this, &SettingsBar::refresh);
    refresh();
}

void SettingsBar::change(const Settings &after, const QString &undoText, const QString &acceptText)
{
    const Settings &before = m_workspace.rules().settings;
    const ChangeSet changes{.settings = SettingsChange{before, after}};
    // Unless it goes through, the controls must show what holds, not what was clicked.
    if (after.unmatched != before.unmatched || (after.mode != before.mode && after.mode == Mode::Enforce))
        return propose(this, m_workspace, {changes, undoText, acceptText, [this](bool) { refresh(); }});
    m_workspace.applyOrReport(changes, undoText);
    refresh();
}

void SettingsBar::refresh()
{
    const Settings &settings = m_workspace.rules().settings;
    m_mode->setCurrent(int(settings.mode));
    m_unmatched->setCurrent(int(settings.unmatched));
    const bool observing = settings.mode == Mode::Observe;
    m_meaning->setTone(observing ? Tone::Warning : Tone::Neutral);
    if (observing)
        m_meaning->setText(tr("Decisions are recorded, but nothing is blocked."));
    else if (settings.unmatched == Action::Deny)
        m_meaning->setText(tr("A call runs only if a policy allows it."));
    else if (settings.unmatched == Action::Ask)
        m_meaning->setText(tr("A call runs only if a policy or a person allows it."));
    else
        m_meaning->setText(m_workspace.rules().enforcesAnything()
                               ? tr("A call runs unless a rule denies it.")
                               : tr("No rule denies anything, so every call runs and is recorded."));
}

} // namespace tw::ui
