#pragma once

#include "ui/look/theme.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

// Small makers, so that a page's layout reads in screen order.

namespace tw::ui {

/// An action whose shortcut works while the focus is inside `owner`.
QAction *makeAction(QWidget *owner, const char *objectName, const QString &text, const QIcon &icon = {},
                    const QKeySequence &shortcut = {});

/// A button that follows the action's text, icon and state.
QPushButton *buttonFor(QAction *action);
QToolButton *iconButtonFor(QAction *action);
QPushButton *asPrimary(QPushButton *button);
/// Copies what `text` gives at the time, and says so. A failure gives nothing.
QPushButton *copyButton(const char *objectName, const QString &label,
                        std::function<std::optional<QString>()> text);

/// Without Qt's limit of 32,767 characters, which would cut an imported value.
QLineEdit *makeLineEdit(const char *objectName, const QString &accessibleName,
                        const QString &placeholder = {});
/// Gives the field a magnifier and a clear button. Down enters the results; Escape leaves for them too.
void makeSearchField(QLineEdit *edit, QAbstractItemView *results);
/// What was typed without surrounding space, or else the text exactly as it was set.
std::string editedText(const QLineEdit *edit);

/// A widget, a layout, or with neither, a stretch.
struct LayoutItem {
    LayoutItem() = default;
    LayoutItem(QWidget *content, int stretchFactor = 0)
        : widget(content)
        , stretch(stretchFactor)
    {
    }
    LayoutItem(QLayout *content, int stretchFactor = 0)
        : layout(content)
        , stretch(stretchFactor)
    {
    }

    QWidget *widget = nullptr;
    QLayout *layout = nullptr;
    int stretch = 1;
};

QBoxLayout *row(std::initializer_list<LayoutItem> items, int spacing = 8);
QBoxLayout *column(std::initializer_list<LayoutItem> items, int spacing = 8);
QLayout *withMargins(QLayout *layout, int margin);

/// A label that lines up with the first line of its field, however tall that grows.
QLabel *fieldLabel(const QString &text, QWidget *field);
QFormLayout *form(std::initializer_list<std::pair<QString, QWidget *>> fields);

/// A bordered surface in the base colour.
class Card : public QWidget {
    Q_OBJECT

public:
    explicit Card(QLayout *content = nullptr);

    /// Tints the surface and drops the border.
    void setTone(Tone tone);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    std::optional<Tone> m_tone;
};

/// Asks for a file without blocking. `chosen` is not called if the user cancels.
enum class FileChoice { OpenOne, OpenMany, Folder, Save };
void chooseFiles(QWidget *parent, FileChoice choice, const QString &title, const QStringList &filters,
                 const QString &suggestion, const std::function<void(const Strings &)> &chosen);

} // namespace tw::ui
