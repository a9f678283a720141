#pragma once

#include "ui/widgets/formdialog.h"
#include "ui/widgets/tableview.h"

#include <QStandardItemModel>

namespace tw::ui {

/// Finds a command by a few of its words, and runs it. The last row searches the trail for them instead.
class CommandPalette : public FormDialog {
    Q_OBJECT

public:
    struct Command {
        QString text;
        QString where;
        QKeySequence shortcut;
        std::function<void()> run;
    };

    CommandPalette(QWidget *parent, QList<Command> commands);

Q_SIGNALS:
    void searchRequested(const QString &query);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void filter();
    void runSelected();

    QList<Command> m_commands;
    QList<const Command *> m_shown;
    QStandardItemModel m_rows{0, 2};
    QLineEdit *m_search = makeLineEdit("paletteSearch", tr("Command"),
                                       tr("A page, a command, a policy, or words to search for"));
    TableView *m_table = new TableView("paletteTable", tr("Commands"), &m_rows);
};

} // namespace tw::ui
