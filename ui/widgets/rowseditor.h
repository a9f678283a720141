#pragma once

#include <QWidget>

class QBoxLayout;

namespace tw::ui {

/// Rows that a person adds and removes, above the button that adds one.
class RowsEditor : public QWidget {
    Q_OBJECT

Q_SIGNALS:
    void changed();

protected:
    RowsEditor(const char *addName, const QString &addText);

    /// Makes a row, and passes it to appendRow().
    virtual QWidget *addEmptyRow() = 0;
    void appendRow(QWidget *widget);
    void removeRow(QWidget *widget);

private:
    QBoxLayout *m_rowLayout;
};

} // namespace tw::ui
