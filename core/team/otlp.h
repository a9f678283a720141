#pragma once

#include "core/store/store.h"
#include "core/team/post.h"

namespace tw::team {

struct OtlpOptions {
    std::string url; ///< The collector's, with or without `/v1/logs`.
    std::vector<std::pair<std::string, std::string>> headers;
    bool sendsContent = false; ///< Arguments, results, errors and prompts.
};

struct OtlpProgress {
    std::int64_t sent = 0;
    Strings warnings; ///< Of records that the collector has refused for good.
    std::optional<Error> failure; ///< The next run starts again with the batch that failed.
    std::optional<Milliseconds>
        retryAfter; ///< Set if the failure may pass. Zero if the collector has not said when.
};

/// Sends each row that is new or has changed since the last run as a log record, up to the trail's present
/// end.
Result<OtlpProgress> forwardToCollector(Store &store, const OtlpOptions &options, const Post &post);

} // namespace tw::team
