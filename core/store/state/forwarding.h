#pragma once

#include "core/base/ids.h"
#include "core/store/storeview.h"

namespace tw {

/// How far the trail has been sent to each destination.
class Forwarding : public StoreView {
public:
    using StoreView::StoreView;

    Result<RecordNumber> reached(const std::string &destination);
    Result<> save(const std::string &destination, RecordNumber record);
};

} // namespace tw
