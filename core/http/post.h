#pragma once

#include "core/team/post.h"

namespace tw::http {

/// A team::Post on a connection of its own. It blocks, needs no event loop, follows no redirect and uses no
/// proxy.
Result<team::Reply> post(const team::Request &request);

} // namespace tw::http
