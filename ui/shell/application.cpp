#include "ui/shell/application.h"

#include "ui/look/theme.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPushButton>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

/// Enter presses the button that has the focus. Qt would pass it on to a dialog's default, which saves.
class EnterPressesButtons : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject *watched, QEvent *event) override
    {
        if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
            return false;
        const auto *key = static_cast<QKeyEvent *>(event);
        if ((key->key() != Qt::Key_Return && key->key() != Qt::Key_Enter)
            || (key->modifiers() & ~Qt::KeypadModifier)
            || !(qobject_cast<QPushButton *>(watched) || qobject_cast<QToolButton *>(watched)))
            return false;
        event->accept();
        if (event->type() == QEvent::KeyPress && !key->isAutoRepeat())
            static_cast<QAbstractButton *>(watched)->click();
        return true;
    }
};

} // namespace

void prepareApplication()
{
    QApplication::setApplicationName(u"Toolwarden"_s);
    QApplication::setApplicationVersion(QStringLiteral(TOOLWARDEN_VERSION));
    QApplication::setDesktopFileName(u"org.toolwarden.Toolwarden"_s);
    QApplication::setWindowIcon(QIcon(u":/icons/toolwarden.svg"_s));
    qApp->installEventFilter(new EnterPressesButtons(qApp));
    applyTheme(Theme::System);
}

} // namespace tw::ui
