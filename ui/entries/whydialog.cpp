#include "ui/entries/whydialog.h"

#include "core/audit/countnote.h"
#include "core/audit/entryformat.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/segmentedcontrol.h"

namespace tw::ui {

WhyDialog::WhyDialog(QWidget *parent, Workspace &workspace, CallExplanation explanation)
    : FormDialog(parent, "whyDialog", tr("Why This Decision?"))
    , m_explanation(std::move(explanation))
    , m_earlier(new EarlierRows(workspace))
{
    const Entry &entry = m_explanation.entry;
    auto *call = new Label(shown(entry.function + "  " + summarize(entry)));
    call->setFont(codeFont(font()));
    call->setElided();
    auto *when =
        new SegmentedControl("when", tr("Rules"), {{tr("As the rules stood")}, {tr("Under today's rules")}});
    m_verdict->setDismissible(false);
    m_remark->setObjectName("remark");
    m_steps->setMinimumHeight(fontMetrics().height() * 15);
    build(column({call,
                  row({when, {}}),
                  m_verdict,
                  m_earlier,
                  {new Card(withMargins(column({m_steps}), 3)), 1},
                  m_remark}),
          110);
    present(Then);
    connect(when, &SegmentedControl::chosen, this, &WhyDialog::present);
}

void WhyDialog::present(int when)
{
    const auto &[entry, then, today, isUncertain] = m_explanation;
    if (when == Today)
        m_verdict->showMessage(toneOf(today.decision.action), shown(describeVerdict(today.decision)));
    else
        m_verdict->showMessage(entry.decision ? toneOf(*entry.decision) : Tone::Neutral,
                               shown(m_explanation.describeRecord()));

    m_earlier->setRows(when == Today ? today.decision.earlierRows : CountNote::in(entry).earlierRows);
    const Explanation *account = when == Today ? &today : then ? &*then : nullptr;
    m_steps->showSteps(account ? account->steps : std::vector<Step>());
    if (isUncertain)
        m_remark->setText(
            tr("A policy looks at a value that was redacted or cut, so the original may fare otherwise."));
    else if (!account)
        m_remark->setText(
            entry.decision
                ? tr("This store's rules of that time do not account for it, so there are no steps to show.")
                : tr("Today's rules can still be tried on it."));
    else if (account->steps.empty())
        m_remark->setText(tr("There was no policy to try."));
    else if (account->steps.front().type == Step::Type::Part)
        m_remark->setText(tr("First comes the answer to each command and file in the call. The strictest "
                             "wins, and the rows below show how each policy met that one."));
    else
        m_remark->setText(tr("Policies are tried from the top."));
}

} // namespace tw::ui
