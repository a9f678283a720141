#include "core/platform/clock.h"

#include "core/base/strings.h"

namespace tw {

Timestamp now()
{
    return std::chrono::floor<Milliseconds>(std::chrono::system_clock::now());
}

std::string formatAge(Timestamp time, Timestamp reference)
{
    const auto minutes = std::chrono::floor<std::chrono::minutes>(reference - time).count();
    if (minutes < 1)
        return "just now";
    if (minutes < 60)
        return std::to_string(minutes) + " min ago";
    return (minutes / 60 < 48 ? counted(minutes / 60, "hour") : counted(minutes / 60 / 24, "day")) + " ago";
}

} // namespace tw
