#pragma once

#include "core/base/strings.h"

namespace tw {

/// How many bytes must be added, dropped or changed to turn one text into the other.
std::size_t editDistance(std::string_view a, std::string_view b);

/// The name that `written` is most likely a misspelling of, if any comes close. Case is ignored.
template<class Names>
std::optional<std::string> nearestName(std::string_view written, const Names &names)
{
    std::size_t least = written.size() < 5 ? 2 : 3;
    std::optional<std::string> nearest;
    for (const std::string_view name : names) {
        if (std::max(written.size(), name.size()) - std::min(written.size(), name.size()) >= least
            || written.size() > 100)
            continue;
        if (const std::size_t distance = editDistance(lowered(written), lowered(name)); distance < least) {
            least = distance;
            nearest = name;
        }
    }
    return nearest;
}

} // namespace tw
