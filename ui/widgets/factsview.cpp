#include "ui/widgets/factsview.h"

#include "ui/look/flatstyle.h"
#include "ui/look/theme.h"

#include <QEvent>
#include <QPainter>
#include <QTextTable>

namespace tw::ui {

FactsView::FactsView(const char *objectName, const QString &accessibleName)
{
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setReadOnly(true);
    setTabChangesFocus(true);
    setFrameShape(QFrame::NoFrame);
    setMinimumHeight(fontMetrics().height() * 2);
    document()->setDocumentMargin(3);
}

void FactsView::showFacts(const Facts &facts)
{
    m_facts = facts;
    clear();
    if (facts.isEmpty())
        return;
    int nameWidth = 0;
    for (const auto &[name, value] : facts)
        nameWidth = std::max(nameWidth, fontMetrics().horizontalAdvance(name) + fontMetrics().height());
    QTextTableFormat format;
    format.setBorder(0);
    format.setCellSpacing(0);
    format.setCellPadding(1);
    format.setColumnWidthConstraints(
        {QTextLength(QTextLength::FixedLength, nameWidth), QTextLength(QTextLength::VariableLength, 0)});
    QTextCharFormat muted;
    muted.setForeground(ink(Tone::Neutral, palette()));

    QTextCursor cursor(document());
    cursor.beginEditBlock();
    const QTextTable *table = cursor.insertTable(int(facts.size()), 2, format);
    for (int row = 0; row < facts.size(); ++row) {
        table->cellAt(row, 0).firstCursorPosition().insertText(facts[row].first, muted);
        table->cellAt(row, 1).firstCursorPosition().insertText(facts[row].second);
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

void FactsView::paintEvent(QPaintEvent *event)
{
    QTextEdit::paintEvent(event);
    QPainter painter(viewport());
    if (hasFocus())
        drawRounded(painter, viewport()->rect(), {}, solid(Tone::Accent, palette()), 4);
}

/// Scrolling would otherwise carry the focus ring along.
void FactsView::scrollContentsBy(int dx, int dy)
{
    QTextEdit::scrollContentsBy(dx, dy);
    viewport()->update();
}

bool FactsView::event(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange)
        showFacts(Facts(m_facts));
    else if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        viewport()->update();
    return QTextEdit::event(event);
}

} // namespace tw::ui
