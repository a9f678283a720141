#pragma once

#include "core/rules/changeset.h"

namespace tw {

/// The tags that policies, allowlists and agents name, sorted, each once.
Strings tagsInUse(const Rules &rules);

/// Replaces a tag in all of them. A pattern with a `*` is a tag of its own, and stays.
Result<ChangeSet> planTagRename(const Rules &rules, const std::string &from, const std::string &to);

} // namespace tw
