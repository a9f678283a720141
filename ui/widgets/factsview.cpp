#include "ui/widgets/factsview.h"

#include "ui/look/theme.h"

#include <QEvent>

namespace tw::ui {

FactsView::FactsView(const char *objectName, const QString &accessibleName)
{
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setReadOnly(true);
    setTabChangesFocus(true);
    setFrameShape(QFrame::NoFrame);
    setMinimumHeight(fontMetrics().height() * 2);
    document()->setDocumentMargin(0);
}

void FactsView::showFacts(const Facts &facts)
{
    m_facts = facts;
    int indent = 0;
    for (const auto &[name, value] : facts)
        indent = std::max(indent, fontMetrics().horizontalAdvance(name) + fontMetrics().height());
    QTextBlockFormat hanging;
    hanging.setLeftMargin(indent);
    hanging.setTextIndent(-indent);
    hanging.setBottomMargin(3);
    hanging.setTabPositions({{qreal(indent), QTextOption::LeftTab}});
    QTextCharFormat muted;
    muted.setForeground(ink(Tone::Neutral, palette()));

    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (const auto &[name, value] : facts) {
        if (!cursor.atStart())
            cursor.insertBlock();
        cursor.setBlockFormat(hanging);
        cursor.insertText(name + u'\t', muted);
        cursor.insertText(value, QTextCharFormat());
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

void FactsView::changeEvent(QEvent *event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        showFacts(Facts(m_facts));
}

} // namespace tw::ui
