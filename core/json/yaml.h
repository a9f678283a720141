#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

namespace tw::json {

/// Reads one YAML document as JSON. Unquoted scalars take YAML 1.2's types; merge keys are applied.
Result<Value> parseYaml(const std::string &text);

} // namespace tw::json
