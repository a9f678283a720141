#include "ui/widgets/controls.h"

#include "ui/look/flatstyle.h"
#include "ui/widgets/label.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QFileIconProvider>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMimeDatabase>
#include <QPainter>
#include <QStyle>
#include <QTimer>

namespace tw::ui {
namespace {

/// Leaves Undo and Redo to the page while it has no typing of its own to take back.
class LineEdit : public QLineEdit {
protected:
    bool event(QEvent *event) override
    {
        if (event->type() != QEvent::ShortcutOverride)
            return QLineEdit::event(event);
        const auto *key = static_cast<QKeyEvent *>(event);
        const bool isPages = (key->matches(QKeySequence::Undo) && !isUndoAvailable())
                             || (key->matches(QKeySequence::Redo) && !isRedoAvailable());
        return !isPages && QLineEdit::event(event);
    }
};

/// A filter rather than shortcuts, which would take the keys from a completer's popup.
class SearchKeys : public QObject {
public:
    SearchKeys(QLineEdit *edit, QAbstractItemView *results)
        : QObject(edit)
        , m_results(results)
    {
        edit->installEventFilter(this);
    }

    bool eventFilter(QObject *, QEvent *event) override
    {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent *>(event)->key() : 0;
        if ((key != Qt::Key_Escape && key != Qt::Key_Down) || !m_results->isVisible())
            return false;
        m_results->setFocus();
        if (key == Qt::Key_Down)
            m_results->setCurrentIndex(
                m_results->model()->index(std::max(0, m_results->currentIndex().row()), 0));
        return true;
    }

private:
    QAbstractItemView *m_results;
};

QBoxLayout *box(QBoxLayout::Direction direction, std::initializer_list<LayoutItem> items, int spacing)
{
    auto *layout = new QBoxLayout(direction);
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (const LayoutItem &item : items) {
        if (item.widget)
            layout->addWidget(item.widget, item.stretch);
        else if (item.layout)
            layout->addLayout(item.layout, item.stretch);
        else
            layout->addStretch(item.stretch);
    }
    return layout;
}

} // namespace

QAction *makeAction(QWidget *owner, const char *objectName, const QString &text, const QIcon &icon,
                    const QKeySequence &shortcut)
{
    auto *action = new QAction(icon, text, owner);
    action->setObjectName(objectName);
    action->setShortcut(shortcut);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    if (!shortcut.isEmpty())
        action->setToolTip(
            QStringLiteral("%1 (%2)").arg(action->iconText(), shortcut.toString(QKeySequence::NativeText)));
    owner->addAction(action);
    return action;
}

QPushButton *buttonFor(QAction *action)
{
    auto *button = new QPushButton;
    button->setObjectName(action->objectName());
    button->setAutoDefault(false);
    const auto follow = [button, action] {
        button->setText(action->iconText());
        button->setIcon(button->property(FlatStyle::primaryProperty).toBool() ? QIcon() : action->icon());
        button->setToolTip(action->toolTip() == action->iconText() ? QString() : action->toolTip());
        button->setEnabled(action->isEnabled());
        button->setCheckable(action->isCheckable());
        button->setChecked(action->isChecked());
    };
    follow();
    QObject::connect(action, &QAction::visibleChanged, button,
                     [button, action] { button->setVisible(action->isVisible()); });
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

QToolButton *iconButtonFor(QAction *action)
{
    auto *button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    QObject::connect(action, &QAction::visibleChanged, button,
                     [button, action] { button->setVisible(action->isVisible()); });
    button->setAccessibleName(action->iconText());
    return button;
}

QPushButton *copyButton(const char *objectName, const QString &label,
                        std::function<std::optional<QString>()> text)
{
    auto *button = new QPushButton(icon("copy"), label);
    button->setObjectName(objectName);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, [button, text = std::move(text)] {
        if (const std::optional<QString> copied = text()) {
            QGuiApplication::clipboard()->setText(*copied);
            button->setIcon(icon("check", Tone::Good));
            QTimer::singleShot(1500, button, [button] { button->setIcon(icon("copy")); });
        }
    });
    return button;
}

QPushButton *asPrimary(QPushButton *button)
{
    button->setProperty(FlatStyle::primaryProperty, true);
    button->setIcon({});
    return button;
}

QLineEdit *makeLineEdit(const char *objectName, const QString &accessibleName, const QString &placeholder)
{
    auto *edit = new LineEdit;
    edit->setObjectName(objectName);
    edit->setAccessibleName(accessibleName);
    edit->setPlaceholderText(placeholder);
    edit->setMaxLength(std::numeric_limits<int>::max());
    return edit;
}

void makeSearchField(QLineEdit *edit, QAbstractItemView *results)
{
    edit->addAction(icon("search"), QLineEdit::LeadingPosition);
    edit->setClearButtonEnabled(true);
    new SearchKeys(edit, results);
}

std::string editedText(const QLineEdit *edit)
{
    return (edit->isModified() ? edit->text().trimmed() : edit->text()).toStdString();
}

QBoxLayout *row(std::initializer_list<LayoutItem> items, int spacing)
{
    return box(QBoxLayout::LeftToRight, items, spacing);
}

QBoxLayout *column(std::initializer_list<LayoutItem> items, int spacing)
{
    return box(QBoxLayout::TopToBottom, items, spacing);
}

QLayout *withMargins(QLayout *layout, int margin)
{
    layout->setContentsMargins(margin, margin, margin, margin);
    return layout;
}

QLabel *fieldLabel(const QString &text, QWidget *field)
{
    auto *label = new Label(text);
    label->setBuddy(field->focusProxy() ? field->focusProxy() : field);
    label->setFixedHeight(controlHeight(label->fontMetrics()));
    return label;
}

QFormLayout *form(std::initializer_list<std::pair<QString, QWidget *>> fields)
{
    auto *layout = new QFormLayout;
    layout->setHorizontalSpacing(14);
    for (const auto &[text, field] : fields)
        layout->addRow(fieldLabel(text, field), field);
    return layout;
}

Card::Card(QLayout *content)
{
    if (content)
        setLayout(content);
}

void Card::setTone(Tone tone)
{
    m_tone = tone;
    update();
}

void Card::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    drawRounded(painter, rect(), m_tone ? tint(*m_tone, palette()) : palette().color(QPalette::Base),
                m_tone ? QColor() : hairline(palette()));
}

namespace {

/// Qt's own provider opens each file to learn its type, which for the store's files would drop SQLite's
/// locks.
class IconsByName : public QFileIconProvider {
public:
    using QFileIconProvider::icon;

    QIcon icon(const QFileInfo &file) const override
    {
        return QApplication::style()->standardIcon(file.isDir() ? QStyle::SP_DirIcon : QStyle::SP_FileIcon);
    }
    QString type(const QFileInfo &file) const override
    {
        return QMimeDatabase().mimeTypeForFile(file, QMimeDatabase::MatchExtension).comment();
    }
};

} // namespace

void chooseFiles(QWidget *parent, FileChoice choice, const QString &title, const QStringList &filters,
                 const QString &suggestion, const std::function<void(const Strings &)> &chosen)
{
    auto *dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    static IconsByName icons;
    dialog->setIconProvider(&icons);
    constexpr std::array modes{QFileDialog::ExistingFile, QFileDialog::ExistingFiles, QFileDialog::Directory,
                               QFileDialog::AnyFile};
    dialog->setFileMode(modes.at(std::size_t(choice)));
    if (choice != FileChoice::Folder)
        dialog->setNameFilters(filters);
    if (choice == FileChoice::Save) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
        dialog->selectFile(suggestion);
        // Choosing "CSV (*.csv)" chooses the format, which the file's name carries.
        QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString &filter) {
            dialog->setDefaultSuffix(filter.section(u'.', -1).chopped(1));
        });
    } else if (QFileInfo(suggestion).isDir()) {
        dialog->setDirectory(suggestion);
    }
    QObject::connect(dialog, &QFileDialog::accepted, parent, [dialog, chosen] {
        Strings paths;
        for (const QString &path : dialog->selectedFiles())
            paths.push_back(QFile::encodeName(path).toStdString());
        if (!paths.empty())
            chosen(paths);
    });
    dialog->open();
}

} // namespace tw::ui
