#pragma once

#include "core/store/storefolder.h"

// An entry in the user's autostart folder, which starts Toolwarden without its window.

namespace tw::ui {

bool startsAtLogin();
Result<> setStartsAtLogin(bool starts, const StoreFolder &folder);

} // namespace tw::ui
