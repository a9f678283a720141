#include "ui/widgets/rowseditor.h"

#include "ui/widgets/controls.h"

#include <QAction>

namespace tw::ui {

RowsEditor::RowsEditor(const char *addName, const QString &addText)
    : m_rowLayout(column({}, 6))
{
    QAction *add = makeAction(this, addName, addText, icon("add"));
    setFocusProxy(buttonFor(add));
    setLayout(column({m_rowLayout, row({focusProxy(), {}})}, 6));
    connect(add, &QAction::triggered, this, [this] {
        QWidget *added = addEmptyRow();
        added->show();
        added->setFocus();
    });
}

void RowsEditor::appendRow(QWidget *widget)
{
    m_rowLayout->addWidget(widget);
}

void RowsEditor::removeRow(QWidget *widget)
{
    setFocus();
    widget->hide();
    widget->deleteLater();
    Q_EMIT changed();
}

} // namespace tw::ui
