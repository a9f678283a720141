#pragma once

#include "tests/support/sandbox.h"
#include "ui/shell/mainwindow.h"

#include <QAbstractItemView>
#include <QDialog>

namespace tw::test {

/// A real window on a sandbox's store, worked as a user would. Widgets are found by object name among
/// those that are showing, in the topmost dialog if there is one.
class Driver {
public:
    Driver(Sandbox &box, const char *page, const std::optional<HubLogin> &hub = {});
    ~Driver();
    Q_DISABLE_COPY_MOVE(Driver)

    ui::MainWindow &window() { return *m_window; }
    ui::Workspace &workspace() { return *m_workspace; }
    QDialog *dialog() const;

    /// Null if none is showing.
    QWidget *showing(const char *name) const;

    /// Waits for the widget to show.
    template<class T = QWidget>
    T *find(const char *name) const
    {
        if (!QTest::qWaitFor([&] { return qobject_cast<T *>(showing(name)) != nullptr; }))
            qFatal("no widget %s is showing", name);
        return qobject_cast<T *>(showing(name));
    }

    QAction *action(const char *name) const;
    /// Ends the test if the action is disabled.
    void trigger(const char *name);
    void goTo(const char *page);
    void click(const char *name);
    void choose(const char *control, int segment);
    /// Replaces the field's text by typing.
    void type(const char *name, const char *text);
    void press(const char *name, Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void clickCell(const char *table, int row, int column = 0, Qt::KeyboardModifiers modifiers = {});
    void clickHeader(const char *table, int column);
    static void pickFirstCompletion();
    /// Answers the open file dialog.
    void pickFile(const std::string &path);
    /// Opens a cell's context menu and picks the entry that starts with `entry`.
    void pickFromMenu(const char *table, int row, int column, const char *entry);

    /// Of a label, a field, a banner or a text view; empty if it is not showing.
    QString text(const char *name) const;
    /// A column's cells, joined with "|".
    QString column(const char *table, int index) const;
    int rows(const char *table) const;

private:
    void activate(QWidget *top);
    /// A person is slower than an edit that is written in the background.
    void awaitSaved();

    std::unique_ptr<ui::Workspace> m_workspace;
    std::unique_ptr<ui::MainWindow> m_window;
};

} // namespace tw::test

#define TRY_TEXT(actual, expected) QTRY_COMPARE(actual, ::tw::test::asText(expected))
#define TRY_HAS(actual, part) QTRY_VERIFY2((actual).contains(::tw::test::asText(part)), qPrintable(actual))
