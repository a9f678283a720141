#pragma once

#include "core/audit/session.h"

#include <span>

namespace tw {

/// One finding for each kind of a session's evidence, which is in order of time, and one if data was sent out
/// after a secret was read.
std::vector<Finding> findingsFrom(const std::string &group, std::span<const Evidence> evidence);

} // namespace tw
