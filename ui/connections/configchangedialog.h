#pragma once

#include "ui/workspace/workspace.h"

#include <QWidget>

namespace tw::ui {

/// Shows the changes to an agent's configs, and makes them if the person agrees. `done` follows that.
void previewConfigChanges(QWidget *parent, Workspace &workspace, const QString &title, const QString &verb,
                          std::vector<ConfigChange> changes, std::function<void()> done);

} // namespace tw::ui
