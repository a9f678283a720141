#include "ui/widgets/formdialog.h"

#include "ui/look/plaintext.h"

namespace tw::ui {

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

void FormDialog::build(QLayout *body, int widthInDigits)
{
    setLayout(
        withMargins(column({Label::heading(windowTitle(), 1.3), {body, 1}, m_banner, m_buttons}, 12), 18));
    if (m_accept)
        m_accept->setDefault(true);
    const int wanted = fontMetrics().horizontalAdvance(QString(widthInDigits, u'0'));
    resize(wanted,
           layout()->hasHeightForWidth() ? layout()->totalHeightForWidth(wanted) : sizeHint().height());
}

void FormDialog::accept()
{
    const Result<> submitted = m_submit ? m_submit() : Result<>();
    if (submitted)
        QDialog::accept();
    else if (submitted.error().code != ErrorCode::Cancelled)
        m_banner->showMessage(Tone::Bad, sentence(submitted.error().message));
}

} // namespace tw::ui
