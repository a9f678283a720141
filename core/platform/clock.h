#pragma once

#include "core/base/timestamp.h"

namespace tw {

Timestamp now();

/// "just now", "5 min ago", "3 days ago"
std::string formatAge(Timestamp time, Timestamp reference = now());

} // namespace tw
