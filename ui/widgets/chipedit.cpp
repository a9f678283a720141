#include "ui/widgets/chipedit.h"

#include "ui/look/flatstyle.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/controls.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QPainter>

namespace tw::ui {
namespace {

constexpr int chipGap = 4;
constexpr int chipPadding = 7;

bool isEnter(const QEvent *event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<const QKeyEvent *>(event)->key() : 0;
    return key == Qt::Key_Return || key == Qt::Key_Enter;
}

} // namespace

ChipEdit::ChipEdit(const char *objectName, const QString &accessibleName, QString whenEmpty)
    : m_whenEmpty(std::move(whenEmpty))
    , m_input(makeLineEdit("input", accessibleName))
{
    setObjectName(objectName);
    setCursor(Qt::IBeamCursor);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setMinimumWidth(fontMetrics().averageCharWidth() * 18);
    setFocusProxy(m_input);
    m_input->setParent(this);
    m_input->setFrame(false);
    m_input->installEventFilter(this);

    auto *completer = new QCompleter(&m_suggestions, this);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setFilterMode(Qt::MatchContains);
    m_input->setCompleter(completer);
    completer->popup()->setItemDelegate(new CellDelegate(this));
    completer->popup()->installEventFilter(this);
    // Queued, since the line edit fills in the completion after this signal.
    connect(
        completer, qOverload<const QString &>(&QCompleter::activated), this,
        [this](const QString &choice) {
            m_input->setText(choice);
            commitTyped();
        },
        Qt::QueuedConnection);
    connect(m_input, &QLineEdit::textChanged, this, [this](const QString &text) {
        if (text.endsWith(u','))
            commitTyped();
        else
            Q_EMIT changed();
    });
    arrange();
}

QStringList ChipEdit::values() const
{
    QStringList values = m_chips;
    QString text = m_input->text().replace(u'\n', u',');
    if (m_splitsAtSpaces && !m_suggestions.stringList().contains(text))
        text.replace(u' ', u',');
    for (const QString &typed : toQStrings(splitList(text.toStdString()))) {
        if (!values.contains(typed))
            values.append(typed);
    }
    return values;
}

void ChipEdit::setValues(const QStringList &values)
{
    m_chips = values;
    m_input->setText({});
    arrange();
    Q_EMIT changed();
}

void ChipEdit::setWhenEmpty(const QString &text)
{
    m_whenEmpty = text;
    arrange();
}

void ChipEdit::commitTyped()
{
    if (!isTyping())
        return;
    m_chips = values();
    m_input->setText({});
    chipsEdited();
}

void ChipEdit::chipsEdited()
{
    arrange();
    Q_EMIT changed();
    Q_EMIT committed();
}

bool ChipEdit::eventFilter(QObject *watched, QEvent *event)
{
    if (auto *popup = qobject_cast<QAbstractItemView *>(watched)) {
        // With no suggestion chosen, Enter means the typed text.
        const bool entersTyped = isEnter(event) && !popup->currentIndex().isValid();
        if (entersTyped) {
            popup->hide();
            commitTyped();
        }
        return entersTyped;
    }
    if (event->type() == QEvent::FocusOut
        && static_cast<QFocusEvent *>(event)->reason() != Qt::PopupFocusReason)
        commitTyped();
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        update();
    if (event->type() != QEvent::KeyPress)
        return QWidget::eventFilter(watched, event);

    const int key = static_cast<QKeyEvent *>(event)->key();
    if (isEnter(event) && isTyping()) {
        commitTyped();
        return true;
    }
    if (key == Qt::Key_Backspace && !isTyping() && !m_chips.isEmpty()) {
        m_chips.removeLast();
        chipsEdited();
        return true;
    }
    return false;
}

QRect ChipEdit::removeArea(const QRect &chip) const
{
    return chip.adjusted(chip.width() - fontMetrics().height() - chipGap, 0, -chipGap, 0);
}

void ChipEdit::mousePressEvent(QMouseEvent *event)
{
    m_input->setFocus(Qt::MouseFocusReason);
    const auto hit = std::ranges::find_if(
        m_chipRects, [&](const QRect &chip) { return removeArea(chip).contains(event->pos()); });
    if (hit != m_chipRects.end()) {
        m_chips.removeAt(hit - m_chipRects.begin());
        chipsEdited();
    }
}

void ChipEdit::resizeEvent(QResizeEvent *)
{
    arrange();
}

void ChipEdit::arrange()
{
    const int chipHeight = controlHeight(fontMetrics()) - 2 * chipGap;
    const int right = width() - chipGap;
    QPoint next(chipGap, chipGap);
    const auto place = [&](int wanted) {
        if (next.x() > chipGap && next.x() + wanted > right)
            next = {chipGap, next.y() + chipHeight + chipGap};
        const QRect rect(next, QSize(std::min(wanted, right - chipGap), chipHeight));
        next.rx() += rect.width() + chipGap;
        return rect;
    };

    m_chipRects.clear();
    for (const QString &chip : std::as_const(m_chips))
        m_chipRects.append(place(fontMetrics().horizontalAdvance(shown(chip.toStdString())) + chipPadding
                                 + fontMetrics().height() + chipGap + 2));
    QRect input = place(fontMetrics().averageCharWidth() * 6);
    input.setRight(right);
    m_input->setGeometry(input.adjusted(m_chips.isEmpty() ? 1 : 0, 0, 0, 0));
    m_input->setPlaceholderText(m_chips.isEmpty() ? m_whenEmpty : QString());
    m_input->setAccessibleDescription(m_chips.join(QStringLiteral(", ")));
    setFixedHeight(input.bottom() + 1 + chipGap);
    update();
}

void ChipEdit::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    drawRounded(painter, rect(), palette().color(QPalette::Base),
                m_input->hasFocus() ? solid(Tone::Accent, palette()) : controlBorder(palette()));
    for (qsizetype i = 0; i < m_chips.size(); ++i) {
        const QRect chip = m_chipRects[i];
        const QRect text(chip.topLeft() + QPoint(chipPadding, 0), removeArea(chip).bottomLeft());
        drawRounded(painter, chip, tint(Tone::Neutral, palette()), {}, 4);
        painter.drawText(
            text, Qt::AlignVCenter,
            fontMetrics().elidedText(shown(m_chips[i].toStdString()), Qt::ElideRight, text.width()));
        icon("close").paint(&painter, removeArea(chip).adjusted(1, 0, -1, 0));
    }
}

} // namespace tw::ui
