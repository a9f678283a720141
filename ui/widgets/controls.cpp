#include "ui/widgets/controls.h"

#include "ui/look/flatstyle.h"

#include <QAction>
#include <QFileDialog>
#include <QPainter>
#include <QShortcut>

namespace tw::ui {
namespace {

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

QPushButton *asPrimary(QPushButton *button)
{
    button->setProperty(FlatStyle::primaryProperty, true);
    button->setIcon({});
    return button;
}

QLineEdit *makeLineEdit(const char *objectName, const QString &accessibleName, const QString &placeholder)
{
    auto *edit = new QLineEdit;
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
    new QShortcut(
        Qt::Key_Escape, edit, results, [results] { results->setFocus(); }, Qt::WidgetShortcut);
    new QShortcut(
        Qt::Key_Down, edit, results,
        [results] {
            results->setFocus();
            results->setCurrentIndex(results->model()->index(std::max(0, results->currentIndex().row()), 0));
        },
        Qt::WidgetShortcut);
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

void chooseFiles(QWidget *parent, FileChoice choice, const QString &title, const QStringList &filters,
                 const QString &suggestion, const std::function<void(const Strings &)> &chosen)
{
    auto *dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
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
