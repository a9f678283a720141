#pragma once

#include "ui/workspace/workspace.h"

namespace tw::ui {

// Each asks for an AgentField or Toolwarden server, and shows the difference before anything changes.

void pullFromServer(QWidget *parent, Workspace &workspace);
void pushToServer(QWidget *parent, Workspace &workspace,
                  const std::function<void(const QString &report)> &pushed);

} // namespace tw::ui
