#pragma once

#include "ui/workspace/workspace.h"

namespace tw::ui {

/// A change that one click or key asks for.
struct Proposal {
    ChangeSet changes;
    QString undoText; ///< Such as `delete “Refunds”`.
    QString acceptText;
    std::function<void(bool applied)> done;
};

/// Applies it at once if a quick replay finds that no recorded call would go differently. Otherwise it
/// shows the replay, and asks. While one proposal of `parent` is open, another waits its turn,
/// and is reported as a conflict if it changes the same rule.
void propose(QWidget *parent, Workspace &workspace, Proposal proposal);

} // namespace tw::ui
