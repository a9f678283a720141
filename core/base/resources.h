#pragma once

#include "core/base/strings.h"

namespace tw {

struct Resource {
    std::string name;
    std::string_view text; ///< It lies in the program's image, and so outlives everything.
};

/// The files of a folder under resources/ that are compiled in, by name.
std::vector<Resource> resourcesIn(std::string_view folder);
std::string_view resourceText(std::string_view path);

} // namespace tw
