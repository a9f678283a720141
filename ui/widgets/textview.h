#pragma once

#include <QPlainTextEdit>

namespace tw::ui {

class TextHighlighter;

/// Shows recorded text: read-only, plain, in the code font, with search matches marked.
class TextView : public QPlainTextEdit {
    Q_OBJECT

public:
    enum class Syntax { Plain, Json, Diff };

    TextView(const char *objectName, const QString &accessibleName);

    void showText(const QString &text, Syntax syntax = Syntax::Plain, const QStringList &marks = {});

protected:
    void changeEvent(QEvent *event) override;

private:
    TextHighlighter *m_highlighter;
};

} // namespace tw::ui
