#pragma once

#include "core/base/timestamp.h"
#include "core/json/value.h"
#include "core/store/storeview.h"

namespace tw {

/// What an MCP server has told the model of one tool, or of itself.
struct Pin {
    std::string server;
    std::string tool; ///< Empty for the server's instructions.
    json::Value definition; ///< As first seen, or as last accepted.
    Timestamp pinnedAt;
    json::Value changed; ///< The latest that differed from it; null if none has.
    std::optional<Timestamp> changedAt; ///< Unset if the server has since gone back to the pinned one.

    bool awaitsAcceptance() const { return changedAt.has_value(); }
    bool operator==(const Pin &) const = default;
};

class PinStore : public StoreView {
public:
    using StoreView::StoreView;

    /// By server and tool.
    Result<std::vector<Pin>> all(const std::optional<std::string> &server = std::nullopt);
    Result<std::optional<Pin>> find(const std::string &server, const std::string &tool);
    Result<> save(const Pin &pin);
};

} // namespace tw
