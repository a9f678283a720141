#include "core/effects/reading.h"

#include <set>

namespace tw {

std::string FoundEffect::explain() const
{
    const std::string what = says.empty() ? effect.describe() : says;
    return advice.empty() ? what : what + "; " + advice;
}

Effects Reading::effects() const
{
    Effects distinct;
    const auto byValue = [](const Effect *a, const Effect *b) { return *a < *b; };
    std::set<const Effect *, decltype(byValue)> seen;
    for (const FoundEffect &each : found) {
        if (seen.insert(&each.effect).second)
            distinct.push_back(each.effect);
    }
    return distinct;
}

} // namespace tw
