#pragma once

#include "core/platform/presence.h"
#include "core/store/storefolder.h"
#include "core/store/storeview.h"

namespace tw {

struct RunningService {
    Presence::Owner owner = 0;
    std::string url;
    bool noAuth = false;
    bool stopping = false; ///< It has been asked to stop.

    bool operator==(const RunningService &) const = default;
};

/// The HTTP services that run on a store, so that a window can show and stop one that it did not start.
class ServiceList : public StoreView {
public:
    using StoreView::StoreView;

    /// The service counts as running for as long as its owner is present.
    Result<> announce(const RunningService &service);
    Result<std::vector<RunningService>> running();

    Result<> requestStop(Presence::Owner owner);
};

/// The token for the admin routes, made on first use. An empty file is an error, and never means that no
/// token is needed.
Result<std::string> adminTokenOf(const StoreFolder &folder);

} // namespace tw
