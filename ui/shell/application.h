#pragma once

namespace tw::ui {

/// Sets up the QApplication, which must exist: its names, icon, theme and keys.
void prepareApplication();

} // namespace tw::ui
