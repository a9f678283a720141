#include "ui/connections/configchangedialog.h"

#include "ui/look/plaintext.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/label.h"
#include "ui/widgets/textview.h"

#include <QPointer>

using namespace Qt::StringLiterals;

namespace tw::ui {

void previewConfigChanges(QWidget *parent, Workspace &workspace, const QString &title, const QString &verb,
                          std::vector<ConfigChange> changes, std::function<void()> done)
{
    auto *dialog = new FormDialog(parent, "connectDialog", title, verb);
    auto *diff = new TextView("configDiff", FormDialog::tr("The change"));
    Strings diffs;
    QStringList files;
    for (const ConfigChange &change : changes) {
        diffs.push_back(change.diff());
        files.append(shownPath(change.place.path));
    }
    diff->showText(shownLines(joined(diffs, "\n")), TextView::Syntax::Diff);
    diff->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    diff->setMinimumHeight(dialog->fontMetrics().height() * 22);
    const QString effect = changes.front().after.empty() ? FormDialog::tr("This removes %1.")
                           : changes.front().before
                               ? FormDialog::tr("This is all that changes in %1. A backup is kept beside it.")
                               : FormDialog::tr("This creates %1.");
    dialog->build(column({Label::note(effect.arg(files.join(u", "_s))),
                          {new Card(withMargins(column({diff}), 10)), 1}}),
                  110);
    dialog->setBackgroundSubmit([&workspace, changes = std::move(changes), done = std::move(done),
                                 owner = QPointer(parent)](const FormDialog::Finish &finish) {
        workspace.editConfigs(changes, [finish, done, owner](const Result<> &saved) {
            if (saved && owner)
                done();
            finish(saved);
        });
    });
    dialog->open();
}

} // namespace tw::ui
