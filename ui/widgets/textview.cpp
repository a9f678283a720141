#include "ui/widgets/textview.h"

#include "ui/look/theme.h"

#include <QSyntaxHighlighter>

namespace tw::ui {

class TextHighlighter : public QSyntaxHighlighter {
public:
    explicit TextHighlighter(TextView *view)
        : QSyntaxHighlighter(view->document())
        , m_view(view)
    {
    }

    TextView::Syntax syntax = TextView::Syntax::Plain;
    QStringList marks;

protected:
    void highlightBlock(const QString &text) override
    {
        const QPalette &palette = m_view->palette();
        if (syntax == TextView::Syntax::Diff
            && (text.startsWith(u'+') || text.startsWith(u'-') || text.startsWith(u'@'))) {
            const Tone tone = text[0] == u'+' ? Tone::Good : text[0] == u'-' ? Tone::Bad : Tone::Accent;
            QTextCharFormat line;
            line.setForeground(ink(tone, palette));
            line.setBackground(tint(tone, palette));
            setFormat(0, int(text.size()), line);
        } else if (syntax == TextView::Syntax::Json && QStringView(text).trimmed().startsWith(u'"')) {
            setFormat(0, int(text.indexOf(u"\": ") + 1), ink(Tone::Accent, palette));
        }

        QTextCharFormat match;
        match.setBackground(matchFill(palette));
        match.setForeground(palette.text());
        int budget = 200; // Laying out a line slows with each range in it.
        for (const QString &mark : std::as_const(marks)) {
            for (qsizetype at = 0; budget-- > 0 && (at = text.indexOf(mark, at, Qt::CaseInsensitive)) >= 0;
                 at += mark.size())
                setFormat(int(at), int(mark.size()), match);
        }
    }

private:
    TextView *m_view;
};

TextView::TextView(const char *objectName, const QString &accessibleName)
    : m_highlighter(new TextHighlighter(this))
{
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setTabChangesFocus(true);
    setFrameShape(QFrame::NoFrame);
    setFont(codeFont(font()));
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(u' '));
    document()->setDocumentMargin(0);
}

void TextView::showText(const QString &text, Syntax syntax, const QStringList &marks)
{
    // The same text is left alone, so that a refresh keeps the reader's place and selection.
    if (syntax == m_highlighter->syntax && marks == m_highlighter->marks && text == toPlainText())
        return;
    m_highlighter->syntax = syntax;
    m_highlighter->marks = marks;
    setPlainText(text);
    if (!marks.isEmpty() && find(marks.first())) {
        QTextCursor cursor = textCursor();
        cursor.clearSelection();
        setTextCursor(cursor);
    }
}

void TextView::changeEvent(QEvent *event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        m_highlighter->rehighlight();
}

} // namespace tw::ui
