#pragma once

#include "core/base/timestamp.h"
#include "core/store/storeview.h"

#include <map>

namespace tw {

/// When each agent was last heard from. This is no part of the rules, so it changes no revision.
class LastSeen : public StoreView {
public:
    using Times = std::map<std::string, Timestamp>;

    using StoreView::StoreView;

    Result<> note(const std::string &agent, Timestamp time);
    Result<Times> all();
};

} // namespace tw
