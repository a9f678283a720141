#pragma once

#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Opens a dialog with a field for each setting of the group.
void openSettings(QWidget *parent, Workspace &workspace, Setting::Group group);

} // namespace tw::ui
