#include "ui/entries/notedialog.h"

#include <QLineEdit>

namespace tw::ui {

void askForNote(QWidget *parent, const QString &title, const QString &subject, const QString &acceptText,
                const std::function<Result<>(const std::string &)> &save)
{
    auto *dialog = new FormDialog(parent, "noteDialog", title, acceptText);
    auto *about = new Label(subject);
    about->setWordWrap(true);
    QLineEdit *note =
        makeLineEdit("noteText", FormDialog::tr("Note"), FormDialog::tr("What others should know"));
    dialog->build(
        column({about, note,
                Label::note(FormDialog::tr("It is recorded under your name, and shows in reports."))}),
        76);
    dialog->setSubmit([save, note] { return save(editedText(note)); });
    dialog->open();
}

} // namespace tw::ui
