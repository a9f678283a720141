#pragma once

#include "core/base/enumnames.h"

namespace tw {

enum class Severity { Low, Medium, High };

template<>
struct EnumNames<Severity> {
    static constexpr std::array<std::string_view, 3> names{"low", "medium", "high"};
};

} // namespace tw
