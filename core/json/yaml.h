#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

namespace tw::json {

/// Whether unquoted scalars take YAML 1.2's types, or stay exactly as they were written.
enum class Scalars { Typed, AsText };

/// Reads one YAML document as JSON. Merge keys are applied.
Result<Value> parseYaml(const std::string &text, Scalars scalars = Scalars::Typed);

/// The line of what is under these keys and list indexes, or of as much of that as there is.
int yamlLineOf(const std::string &text, const Strings &path);

} // namespace tw::json
