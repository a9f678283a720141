#pragma once

#include "ui/session/session.h"
#include "ui/widgets/formdialog.h"

namespace tw::ui {

/// Switches redaction on and off, and edits the user's own patterns.
class SecretsDialog : public FormDialog {
    Q_OBJECT

public:
    SecretsDialog(QWidget *parent, Session &session);
};

} // namespace tw::ui
