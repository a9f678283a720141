#pragma once

#include "core/platform/system.h"

namespace tw {

/// Who made an admin change, and through what.
struct Actor {
    std::string name;
    std::string source;

    static Actor currentUser(std::string source) { return {userName(), std::move(source)}; }
};

} // namespace tw
