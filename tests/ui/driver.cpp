#include "tests/ui/driver.h"

#include "ui/widgets/banner.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QContextMenuEvent>
#include <QFileDialog>
#include <QHeaderView>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTextEdit>

using namespace Qt::StringLiterals;

namespace tw::test {

Driver::Driver(Sandbox &box, const char *page, const std::optional<HubLogin> &hub)
{
    qputenv("HOME", box.path("home").c_str());
    m_workspace = must(ui::Workspace::open(box.folder(), hub));
    m_window = std::make_unique<ui::MainWindow>(*m_workspace);
    for (const QAbstractItemView *view : m_window->findChildren<QAbstractItemView *>()) {
        // A QTreeWidget's model is Qt's own.
        if (view->objectName().isEmpty() || view->inherits("QTreeWidget"))
            continue;
        // Its first round of checks runs on construction, before any model has a page to fetch.
        auto *tester = new QAbstractItemModelTester(
            view->model(), QAbstractItemModelTester::FailureReportingMode::QtTest, view->model());
        tester->setUseFetchMore(false);
    }
    m_window->resize(1280, 800);
    m_window->show();
    activate(m_window.get());
    goTo(page);
}

Driver::~Driver()
{
    m_window->close();
}

void Driver::activate(QWidget *top)
{
    if (top->isActiveWindow())
        return;
    top->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(top));
}

QDialog *Driver::dialog() const
{
    const QList<QDialog *> dialogs = m_window->findChildren<QDialog *>();
    const auto open = std::find_if(dialogs.rbegin(), dialogs.rend(), std::mem_fn(&QDialog::isVisible));
    return open == dialogs.rend() ? nullptr : *open;
}

QWidget *Driver::showing(const char *name) const
{
    const QList<QWidget *> named =
        (dialog() ? static_cast<QWidget *>(dialog()) : m_window.get())->findChildren<QWidget *>(asText(name));
    const auto found = std::ranges::find_if(named, &QWidget::isVisible);
    return found == named.end() ? nullptr : *found;
}

QAction *Driver::action(const char *name) const
{
    QList<QAction *> named =
        m_window->findChildren<QAction *>(asText(name)) + m_workspace->findChildren<QAction *>(asText(name));
    // Pages share some names; the one that is showing is meant.
    std::stable_partition(named.begin(), named.end(), [](const QAction *each) {
        const auto *owner = qobject_cast<QWidget *>(each->parent());
        return owner && owner->isVisible();
    });
    if (named.isEmpty())
        qFatal("there is no action %s", name);
    return named.first();
}

void Driver::trigger(const char *name)
{
    // The store has an edit before the window hears of it, and until then the window takes no other.
    awaitSaved();
    if (!QTest::qWaitFor([&] { return action(name)->isEnabled(); }))
        qFatal("the action %s is disabled", name);
    action(name)->trigger();
    awaitSaved();
}

void Driver::awaitSaved()
{
    if (m_workspace->isSaving())
        QTRY_VERIFY_WITH_TIMEOUT(!m_workspace->isSaving(), 15'000);
}

void Driver::goTo(const char *page)
{
    trigger((std::string(page) + "PageAction").c_str());
}

void Driver::click(const char *name)
{
    awaitSaved();
    QWidget *widget = find(name);
    // One that has only just been shown may not have its size yet.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QTest::mouseClick(widget, Qt::LeftButton, {}, QPoint(8, widget->height() / 2));
    awaitSaved();
}

void Driver::choose(const char *control, int segment)
{
    QTest::mouseClick(find(control)->findChildren<QAbstractButton *>().at(segment), Qt::LeftButton);
}

void Driver::type(const char *name, const char *text)
{
    QWidget *field = find(name);
    field = field->focusProxy() ? field->focusProxy() : field;
    activate(field->window());
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_Delete);
    for (const char *next = text; *next != '\0'; ++next)
        *next == '\n' ? QTest::keyClick(field, Qt::Key_Return) : QTest::keyClick(field, *next);
    if (QWidget *popup = QApplication::activePopupWidget())
        popup->hide();
}

void Driver::press(const char *name, Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QWidget *widget = find(name);
    activate(widget->window());
    widget->setFocus();
    QTest::keyClick(widget, key, modifiers);
    awaitSaved();
}

void Driver::clickCell(const char *table, int row, int column, Qt::KeyboardModifiers modifiers)
{
    auto *view = find<QAbstractItemView>(table);
    const QModelIndex cell = view->model()->index(row, column);
    view->scrollTo(cell);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, modifiers, view->visualRect(cell).center());
}

void Driver::clickHeader(const char *table, int column)
{
    const QHeaderView *header = find<QTableView>(table)->horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                      QPoint(header->sectionViewportPosition(column) + header->sectionSize(column) / 2, 5));
}

void Driver::pickFirstCompletion()
{
    QTRY_VERIFY(qobject_cast<QAbstractItemView *>(QApplication::activePopupWidget()));
    auto *list = qobject_cast<QAbstractItemView *>(QApplication::activePopupWidget());
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                      list->visualRect(list->model()->index(0, 0)).center());
}

void Driver::pickFile(const std::string &path)
{
    QVERIFY(qobject_cast<QFileDialog *>(dialog()));
    find<QLineEdit>("fileNameEdit")->setText(asText(path));
    dialog()->accept();
}

void Driver::pickFromMenu(const char *table, int row, int column, const char *entry)
{
    auto *view = find<QAbstractItemView>(table);
    const QPoint point = view->visualRect(view->model()->index(row, column)).center();
    QContextMenuEvent request(QContextMenuEvent::Mouse, point, view->viewport()->mapToGlobal(point));
    QApplication::sendEvent(view->viewport(), &request);
    auto *menu = qobject_cast<QMenu *>(QApplication::activePopupWidget());
    QVERIFY(menu);
    const QList<QAction *> entries = menu->actions();
    const auto found = std::ranges::find_if(
        entries, [&](const QAction *each) { return each->text().startsWith(asText(entry)); });
    QVERIFY2(found != entries.end(), entry);
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*found).center());
}

QString Driver::text(const char *name) const
{
    QWidget *widget = showing(name);
    if (const auto *banner = qobject_cast<ui::Banner *>(widget))
        return banner->text();
    if (const auto *rich = qobject_cast<QTextEdit *>(widget))
        return rich->toPlainText();
    return widget ? widget->property(qobject_cast<QPlainTextEdit *>(widget) ? "plainText" : "text").toString()
                  : QString();
}

QString Driver::column(const char *table, int index) const
{
    const auto *view = qobject_cast<QAbstractItemView *>(showing(table));
    QStringList cells;
    for (int row = 0; row < rows(table); ++row)
        cells.append(view->model()->index(row, index).data().toString());
    return cells.join(u'|');
}

int Driver::rows(const char *table) const
{
    const auto *view = qobject_cast<QAbstractItemView *>(showing(table));
    return view ? view->model()->rowCount() : 0;
}

} // namespace tw::test
