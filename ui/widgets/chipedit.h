#pragma once

#include <QLineEdit>
#include <QStringListModel>

namespace tw::ui {

/// Edits a list of short names as chips. Enter or a comma makes a chip, and Backspace in the empty field
/// removes the last one.
class ChipEdit : public QWidget {
    Q_OBJECT

public:
    /// `whenEmpty` says what an empty list means.
    ChipEdit(const char *objectName, const QString &accessibleName, QString whenEmpty);

    /// The chips, and any text that is still being typed.
    QStringList values() const;
    void setValues(const QStringList &values);
    void setSuggestions(const QStringList &suggestions) { m_suggestions.setStringList(suggestions); }
    void setWhenEmpty(const QString &text);
    /// For names that seldom hold a space. One that is among the suggestions stays whole.
    void splitAtSpaces() { m_splitsAtSpaces = true; }
    bool isTyping() const { return !m_input->text().isEmpty(); }

Q_SIGNALS:
    void changed();
    /// A chip was made or removed by the user.
    void committed();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void commitTyped();
    void chipsEdited();
    void arrange();
    QRect removeArea(const QRect &chip) const;

    QStringList m_chips;
    QList<QRect> m_chipRects;
    QString m_whenEmpty;
    bool m_splitsAtSpaces = false;
    QLineEdit *m_input;
    QStringListModel m_suggestions;
};

} // namespace tw::ui
