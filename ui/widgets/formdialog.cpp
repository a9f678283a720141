#include "ui/widgets/formdialog.h"

#include "ui/look/plaintext.h"

#include <QPointer>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>

namespace tw::ui {
namespace {

void collectTabStops(QWidget *widget, QWidgetList &stops);

void collectTabStops(const QLayout *layout, QWidgetList &stops)
{
    for (int i = 0; layout && i < layout->count(); ++i) {
        if (QWidget *widget = layout->itemAt(i)->widget())
            collectTabStops(widget, stops);
        else
            collectTabStops(layout->itemAt(i)->layout(), stops);
    }
}

void collectTabStops(QWidget *widget, QWidgetList &stops)
{
    if (!widget->isVisible() || !widget->isEnabled())
        return;
    if (const auto *scroll = qobject_cast<QScrollArea *>(widget)) {
        collectTabStops(scroll->widget(), stops);
    } else if (const auto *splitter = qobject_cast<QSplitter *>(widget)) {
        for (int i = 0; i < splitter->count(); ++i)
            collectTabStops(splitter->widget(i), stops);
    } else if (widget->layout()) {
        collectTabStops(widget->layout(), stops);
    } else if (QWidget *stop = widget->focusProxy() ? widget->focusProxy() : widget;
               (stop->focusPolicy() & Qt::TabFocus) != 0 || stop->hasFocus()) {
        stops.append(stop);
    }
}

} // namespace

FormDialog::FormDialog(QWidget *parent, const char *objectName, const QString &title,
                       const QString &acceptText)
    : QDialog(parent)
{
    setObjectName(objectName);
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    m_buttons->addButton(acceptText.isEmpty() ? QDialogButtonBox::Close : QDialogButtonBox::Cancel);
    if (!acceptText.isEmpty()) {
        m_accept = asPrimary(m_buttons->addButton(acceptText, QDialogButtonBox::AcceptRole));
        m_accept->setObjectName("accept");
    }
    connect(m_buttons, &QDialogButtonBox::accepted, this, &FormDialog::accept);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void FormDialog::build(QLayout *body, int widthInDigits, int heightInLines)
{
    setLayout(
        withMargins(column({Label::heading(windowTitle(), 1.3), {body, 1}, m_banner, m_buttons}, 12), 18));
    if (m_accept)
        m_accept->setDefault(true);
    const int wanted = fontMetrics().horizontalAdvance(QString(widthInDigits, u'0'));
    const int height = heightInLines > 0               ? heightInLines * (fontMetrics().height() + 3)
                       : layout()->hasHeightForWidth() ? layout()->totalHeightForWidth(wanted)
                                                       : sizeHint().height();
    resize(QSize(wanted, height).boundedTo(screen()->availableSize() * 0.94));
}

bool FormDialog::focusNextPrevChild(bool next)
{
    QWidgetList stops;
    collectTabStops(layout(), stops);
    const qsizetype at = stops.indexOf(focusWidget());
    if (at < 0)
        return QDialog::focusNextPrevChild(next);
    setAttribute(Qt::WA_KeyboardFocusChange);
    stops[(at + (next ? 1 : stops.size() - 1)) % stops.size()]->setFocus(next ? Qt::TabFocusReason
                                                                              : Qt::BacktabFocusReason);
    return true;
}

void FormDialog::offerOnlyClose()
{
    m_accept->hide();
    m_buttons->button(QDialogButtonBox::Cancel)->setText(tr("Close"));
    m_buttons->button(QDialogButtonBox::Cancel)->setFocus();
}

void FormDialog::setSubmit(std::function<Result<>()> submit)
{
    m_submit = [submit = std::move(submit)](const Finish &finish) { finish(submit()); };
}

void FormDialog::accept()
{
    if (!m_submit)
        return QDialog::accept();
    if (std::exchange(m_isSubmitting, true))
        return;
    m_submit([self = QPointer(this)](const Result<> &submitted) {
        if (!self)
            return;
        self->m_isSubmitting = false;
        if (submitted)
            self->QDialog::accept();
        else if (submitted.error().code != ErrorCode::Cancelled)
            self->m_banner->showMessage(Tone::Bad, sentence(submitted.error().message));
    });
}

void FormDialog::reject()
{
    if (!m_isSubmitting)
        QDialog::reject();
}

} // namespace tw::ui
