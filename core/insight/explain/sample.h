#pragma once

#include "core/policy/policy.h"

namespace tw {

struct SampleResult {
    bool applies = false;
    std::string words;
};

/// What a valid policy's conditions make of a command, a path, or arguments as a JSON object. Its tags,
/// functions, folder and constraints are left aside.
SampleResult trySample(const Policy &policy, std::string_view sample);

} // namespace tw
