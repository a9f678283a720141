#include "core/base/spelling.h"

#include <numeric>
#include <utility>

namespace tw {

std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> costs(b.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t j = 0; j < b.size(); ++j)
            diagonal = std::exchange(costs[j + 1], std::min({costs[j] + 1, costs[j + 1] + 1,
                                                             diagonal + (letter == b[j] ? 0 : 1)}));
    }
    return costs.back();
}

} // namespace tw
