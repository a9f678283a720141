#include "tests/ui/screencheck.h"

#include <QDir>
#include <QPointer>
#include <QPushButton>

using namespace Qt::StringLiterals;

namespace tw::test {
namespace {

/// Tab comes back to where it started, by way of each button that can be pressed.
void tabThrough(QWidget *top, const char *name)
{
    const auto isPressable = [top](const QPushButton *button) {
        return button && button->isVisible() && button->isEnabled() && button->window() == top;
    };
    top->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(top));
    const QPointer<QWidget> start = top->focusWidget();
    QList<QPointer<QPushButton>> buttons;
    std::ranges::copy_if(top->findChildren<QPushButton *>(), std::back_inserter(buttons), isPressable);
    QWidgetList visited;
    do {
        QTest::keyClick(top->focusWidget() ? top->focusWidget() : top, Qt::Key_Tab);
        visited << top->focusWidget();
    } while (visited.count(visited.last()) < 2);
    for (QPushButton *button : buttons)
        QVERIFY2(visited.contains(button) || !isPressable(button), name);
    QVERIFY2(visited.first() == visited.last(), name);
    if (start)
        start->setFocus(Qt::MouseFocusReason);
    top->setAttribute(Qt::WA_KeyboardFocusChange, false);
}

} // namespace

void checkScreen(Driver &user, const char *name, bool isDark)
{
    const QString folder = qEnvironmentVariable("TOOLWARDEN_SCREENSHOTS");
    QTest::qWait(folder.isEmpty() ? 0 : 500);
    const QPixmap picture = user.dialog() ? user.dialog()->grab() : user.window().grab();
    // The corner is background, so it shows whether the theme has reached this window.
    const int lightness = picture.toImage().pixelColor(picture.width() - 2, picture.height() - 2).lightness();
    QCOMPARE(lightness < 128, isDark);
    if (!folder.isEmpty())
        QVERIFY(
            picture.save(QDir(folder).filePath(asText(name) + (isDark ? u"-dark.png"_s : u"-light.png"_s))));
    if (!isDark)
        tabThrough(user.dialog() ? static_cast<QWidget *>(user.dialog()) : &user.window(), name);
}

} // namespace tw::test
