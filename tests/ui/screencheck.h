#pragma once

#include "tests/ui/driver.h"

namespace tw::test {

/// Checks that the open dialog, or else the window, has the theme, and in the light one that Tab reaches its
/// buttons. With TOOLWARDEN_SCREENSHOTS set to a folder, it keeps a picture there.
void checkScreen(Driver &user, const char *name, bool isDark);

} // namespace tw::test
