#pragma once

#include "core/policy/rules.h"
#include "core/store/storeworker.h"

namespace tw::ui {

/// Names to complete, from the rules and from recent calls.
struct Suggestions {
    QStringList tags;
    QStringList functions;
    QStringList agents;
};

/// Calls `ready` at once with what the rules hold, and again when the trail has been read.
void loadSuggestions(StoreWorker &worker, const Rules &rules,
                     const std::function<void(const Suggestions &)> &ready);

} // namespace tw::ui
