#pragma once

#include "ui/policies/policymodel.h"

namespace tw::ui {

/// What a policy's row shows, but for its hits. `marks` are the words that were searched for.
QVariant policyCell(const Policy &policy, std::span<const Flaw> flaws, int column, int role,
                    const QStringList &marks);

} // namespace tw::ui
