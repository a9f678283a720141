#pragma once

#include "ui/session/session.h"

namespace tw::ui {

void askToAddAgent(QWidget *parent, Session &session);
void askToEditAgent(QWidget *parent, Session &session, const Agent &agent);
void askToRejectAgent(QWidget *parent, Session &session, const Agent &agent);
void askToRevokeAgent(QWidget *parent, Session &session, const Agent &agent);
void askToRemoveAgent(QWidget *parent, Session &session, const Agent &agent);
void askForNewKey(QWidget *parent, Session &session, const Agent &agent);

} // namespace tw::ui
