#include "ui/agents/approvedialog.h"

#include "core/rules/impact.h"
#include "core/rules/wording.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/tableview.h"

#include <set>

namespace tw::ui {

ApproveDialog::ApproveDialog(QWidget *parent, Workspace &workspace, const Agent &agent)
    : FormDialog(parent, "approveDialog", tr("Approve “%1”").arg(shown(shortened(agent.id, 60))),
                 tr("Approve"))
    , m_workspace(workspace)
{
    Strings tags = agent.approvedTags;
    for (const std::string &tag : agent.proposedTags)
        addOnce(tags, tag);
    m_tags->setValues(toQStrings(tags));
    m_summary->setObjectName("summary");
    m_impact.setHorizontalHeaderLabels({tr("Applies"), tr("Action"), tr("Policy")});
    auto *table = new TableView("impactTable", tr("Policies that these tags bring into play"), &m_impact, 2);
    table->setColumnWidths({22, 7, 0});
    table->setMinimumHeight(fontMetrics().height() * 15);
    build(column({Label::note(
                      tr("Tags that an agent asks for count only once they are granted. Remove any that it "
                         "should not have.")),
                  form({{tr("Tags to grant"), m_tags}}),
                  m_summary,
                  {new Card(withMargins(column({table}), 3)), 1}}),
          104);

    connect(m_tags, &ChipEdit::changed, this, &ApproveDialog::showImpact);
    connect(&workspace, &Workspace::rulesChanged, this, &ApproveDialog::showImpact);
    setSubmit([this, id = agent.id] {
        return m_workspace.apply(AgentEdit::approving(id, toStrings(m_tags->values())));
    });
    showImpact();
}

void ApproveDialog::showImpact()
{
    std::vector<Impact> impacts = impactOfTags(m_workspace.rules().policies, toStrings(m_tags->values()));
    // Those for anyone hold with or without the tags.
    std::ranges::stable_sort(impacts, {}, [](const Impact &impact) { return impact.throughTags.empty(); });

    std::set<const Policy *> throughTags;
    m_impact.setRowCount(0);
    for (const auto &[side, policy, tags] : impacts) {
        if (!tags.empty())
            throughTags.insert(policy);
        auto *applies = new QStandardItem(side == Impact::Side::Caller ? tr("As caller") : tr("As target"));
        applies->setData(tags.empty() ? tr("whatever its tags")
                                      : tr("through %1").arg(shown(joined(tags, ", "))),
                         SecondLineRole);
        auto *name = new QStandardItem(shown(policy->name));
        name->setData(shown(describeEffect(*policy)), SecondLineRole);
        name->setToolTip(asToolTip(shown(describeEffect(*policy))));
        m_impact.appendRow(
            {applies, chipItem({shown(nameOf(policy->action)), toneOf(policy->action)}), name});
    }
    m_summary->setText(throughTags.empty()
                           ? tr("No policy names these tags.")
                           : tr("These tags bring %1 into play.")
                                 .arg(shown(counted(std::ssize(throughTags), "policy", "policies"))));
}

} // namespace tw::ui
