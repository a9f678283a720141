#pragma once

#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Asks for a hub and its admin token, and opens a window of its own on it. The token is not saved.
void openHubDialog(QWidget *parent, Workspace &workspace);

} // namespace tw::ui
