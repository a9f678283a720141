#pragma once

#include "ui/session/session.h"

namespace tw::ui {

// Each asks for an AgentField or Toolwarden server, and shows the difference before anything changes.

void pullFromServer(QWidget *parent, Session &session);
void pushToServer(QWidget *parent, Session &session,
                  const std::function<void(const QString &report)> &pushed);

} // namespace tw::ui
