#pragma once

#include "core/policy/rules.h"
#include "core/store/storefolder.h"

namespace tw {

/// Gives the rules their store's folder, and what the files in its `programs/` say.
void addKnowledgeOf(const StoreFolder &folder, Rules &rules);

/// Changes whenever one of those files does, and is cheap enough to ask before every call.
std::string stampOfProgramFiles(const StoreFolder &folder);

} // namespace tw
