#pragma once

#include "core/agents/setup/connection.h"

#include <QWidget>

namespace tw::ui {

/// Shows the changes to an agent's configs, and makes them if the person agrees. `done` follows that.
void previewConfigChanges(QWidget *parent, const StoreFolder &folder, const QString &title,
                          const QString &verb, std::vector<ConfigChange> changes, std::function<void()> done);

} // namespace tw::ui
