#pragma once

#include "ui/widgets/formdialog.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Asks for a note on what `subject` tells of, and hands it to `save`.
void askForNote(QWidget *parent, const QString &title, const QString &subject, const QString &acceptText,
                const std::function<Result<>(const std::string &)> &save);

} // namespace tw::ui
