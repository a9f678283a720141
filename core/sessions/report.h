#pragma once

#include "core/sessions/story.h"
#include "core/sessions/touched.h"
#include "core/store/store.h"

namespace tw {

/// One file that needs nothing else: the findings, the story, what was touched, and the chain's checkpoint.
/// It is Markdown if the path ends so, and otherwise HTML.
Result<std::string> reportText(Store &store, const Story &story, const Touched &touched,
                               const std::string &path);

} // namespace tw
