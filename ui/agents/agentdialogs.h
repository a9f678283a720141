#pragma once

#include "ui/workspace/workspace.h"

namespace tw::ui {

void askToAddAgent(QWidget *parent, Workspace &workspace);
void askToEditAgent(QWidget *parent, Workspace &workspace, const Agent &agent);
void askToRejectAgent(QWidget *parent, Workspace &workspace, const Agent &agent);
void askToRevokeAgent(QWidget *parent, Workspace &workspace, const Agent &agent);
void askToRemoveAgent(QWidget *parent, Workspace &workspace, const Agent &agent);
void askForNewKey(QWidget *parent, Workspace &workspace, const Agent &agent);

} // namespace tw::ui
