#pragma once

#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Opens the dialog with every setting of the store and the window, at the section that has this group.
void openSettings(QWidget *parent, Workspace &workspace, Setting::Group group);

} // namespace tw::ui
