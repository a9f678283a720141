#include "ui/tail/tailpage.h"

#include "core/agents/setup/ownprogram.h"
#include "core/base/unicode.h"
#include "ui/look/plaintext.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QScrollBar>

namespace tw::ui {

TailPage::TailPage(Workspace &workspace)
    : Page("tailPage", tr("Live tail"), "tail")
    , m_workspace(workspace)
    , m_model(workspace)
    , m_browser(new EntryBrowser(workspace, m_model,
                                 {"tailTable",
                                  "tailSearch",
                                  tr("Live calls"),
                                  {"tail", tr("Waiting for calls"),
                                   tr("A call from any process appears here as it starts, and is completed "
                                      "when it ends. Run a command through Toolwarden to see one."),
                                   m_copyExec}}))
{
    m_follow->setCheckable(true);
    m_follow->setChecked(true);
    m_follow->setToolTip(tr("Keep the newest call in view"));
    m_pause->setCheckable(true);
    build(tr("Calls as they happen, the newest at the bottom."),
          row({buttonFor(m_follow), buttonFor(m_pause)}),
          column({m_banner, m_browser->search(), m_browser->search()->problemLine(), {m_browser, 1}}));

    connectFollowing();
    connect(m_pause, &QAction::toggled, &m_model, &TailModel::setPaused);
    connect(&m_model, &TailModel::waitingChanged, this, &TailPage::showPauseState);
    connect(m_copyExec, &QAction::triggered, this, &TailPage::copyExecLine);
    connect(m_browser->table(), &EntryTable::sessionRequested, this, &TailPage::searchRequested);
    m_browser->search()->submit();
}

void TailPage::connectFollowing()
{
    EntryTable *table = m_browser->table();
    QScrollBar *bar = table->verticalScrollBar();
    const auto keepAtEnd = [this, bar] {
        if (m_follow->isChecked())
            bar->setValue(bar->maximum());
    };
    connect(bar, &QScrollBar::rangeChanged, this, keepAtEnd);
    connect(m_follow, &QAction::toggled, this, keepAtEnd);
    // Scrolling away stops following, and scrolling back to the end takes it up again.
    connect(bar, &QScrollBar::actionTriggered, this,
            [this, bar] { m_follow->setChecked(bar->sliderPosition() == bar->maximum()); });
    connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this, table] {
        if (table->hasFocus() && table->selectedRow() >= 0 && table->selectedRow() < m_model.rowCount() - 1)
            m_follow->setChecked(false);
    });
    // Rows that leave at the top must not move the ones being read.
    connect(&m_model, &TailModel::rowsRemoved, this, [this, bar](const QModelIndex &, int first, int last) {
        if (!m_follow->isChecked() && first < bar->value())
            bar->setValue(bar->value() - (last - first + 1));
    });
}

void TailPage::showPauseState()
{
    const bool paused = m_pause->isChecked();
    m_pause->setText(paused ? tr("Resume (%1 waiting)").arg(shown(grouped(m_model.waitingCount())))
                            : tr("Pause"));
    m_pause->setToolTip(tr("Hold new calls back while you read (Ctrl+P)"));
    m_pause->setIcon(icon(paused ? "play" : "pause"));
}

void TailPage::copyExecLine()
{
    const std::string line = commandLineFor(m_workspace.folder()) + " exec --agent demo -- sleep 3";
    QApplication::clipboard()->setText(toQString(line));
    m_banner->showMessage(Tone::Good, tr("Copied. Paste it into a terminal: %1").arg(shown(line)));
}

} // namespace tw::ui
