#pragma once

#include "core/backend/jobqueue.h"
#include "core/policy/rules.h"

namespace tw::ui {

/// Names to complete, from the rules and from recent calls.
struct Suggestions {
    QStringList tags;
    QStringList functions;
    QStringList agents;
};

/// Calls `ready` at once with what the rules hold, and again when the trail has been read.
void loadSuggestions(JobQueue &jobs, const Rules &rules,
                     const std::function<void(const Suggestions &)> &ready);

} // namespace tw::ui
