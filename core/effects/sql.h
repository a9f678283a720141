#pragma once

#include "core/base/strings.h"

namespace tw::effects {

struct SqlReading {
    Strings losses; ///< What its statements would destroy, in words: "drops the table users".
    Strings shellLines; ///< From a client's `\!`, `.shell` and `.system`.
};

/// Reads the SQL of the common servers as statements, so comments and strings are data.
SqlReading readSql(std::string_view text);

} // namespace tw::effects
