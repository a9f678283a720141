#include "core/policy/conditions/argument.h"

#include <utility>

namespace tw {
namespace {

void findDotted(const json::Value &holder, std::string_view name, FoundArgument &found)
{
    if (!holder.isObject() && !holder.isArray()) {
        found.isAmbiguous |= !holder.isNull();
        return;
    }
    for (std::size_t dot = name.find('.');; dot = name.find('.', dot + 1)) {
        const std::string_view key = name.substr(0, dot);
        const std::int64_t index = parseInteger(key).value_or(-1);
        const json::Value *inner =
            index >= 0 && index < std::ssize(holder.items()) ? &holder.items()[index] : holder.find(key);
        found.isAmbiguous |= holder.isArray() && index < 0 && dot == name.find('.');
        if (dot == std::string_view::npos) {
            if (inner && !inner->isNull())
                found.isAmbiguous |= std::exchange(found.value, inner) != nullptr;
            return;
        }
        if (inner)
            findDotted(*inner, name.substr(dot + 1), found);
    }
}

} // namespace

FoundArgument findArgument(const json::Value &input, std::string_view name)
{
    FoundArgument found;
    findDotted(input, name, found);
    return found;
}

} // namespace tw
