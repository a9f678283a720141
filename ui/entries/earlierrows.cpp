#include "ui/entries/earlierrows.h"

#include "ui/entries/calllist.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/label.h"

#include <QAction>
#include <QToolButton>

namespace tw::ui {

EarlierRows::EarlierRows(Workspace &workspace)
    : m_workspace(workspace)
{
    constexpr std::size_t links = 4;
    setObjectName("earlierRows");
    QBoxLayout *line = row({new Label(tr("Earlier calls"), Tone::Neutral)}, 4);
    for (std::size_t i = 0; i < links; ++i) {
        QAction *open =
            makeAction(this, i == 0 ? "openEarlierRow" : "openAnotherEarlierRow", tr("Show this call"), {});
        line->addWidget(m_links.emplace_back(open, buttonFor(open)).second);
        connect(open, &QAction::triggered, this, [this, i] { openAt(i); });
    }
    line->addStretch();
    setLayout(withMargins(line, 0));
    hide();
}

void EarlierRows::setRows(std::vector<EntryId> rows)
{
    m_rows = std::move(rows);
    for (std::size_t i = 0; i < m_links.size(); ++i) {
        const auto &[action, button] = m_links[i];
        button->setVisible(i < m_rows.size());
        if (i + 1 == m_links.size() && m_rows.size() > m_links.size())
            action->setIconText(tr("%1 more").arg(m_rows.size() - i));
        else if (i < m_rows.size())
            action->setIconText(tr("Row %1").arg(number(m_rows[i])));
    }
    setVisible(!m_rows.empty());
}

void EarlierRows::openAt(std::size_t index)
{
    auto *dialog = new FormDialog(window(), "earlierCallsDialog", tr("Earlier Calls"));
    auto *calls = new CallList(m_workspace, "earlierCalls");
    calls->setCalls(m_rows);
    dialog->build(column({calls}), 140, 32);
    dialog->open();
    calls->select(int(index));
}

} // namespace tw::ui
