#pragma once

#include "core/store/store.h"
#include "core/store/team/membership.h"

namespace tw::team {

/// What a machine's user should know of its team.
struct TeamStatus {
    std::string hub;
    std::string name;
    std::string group;
    bool isSystemWide = false;
    std::int64_t baseline = 0;
    Mode mode = Mode::Enforce;
    Sharing sharing = Sharing::Arguments;
    Shipping shipping;
    std::int64_t unsent = 0;
    std::optional<Digest> certificate;

    /// Nothing if the store belongs to no team.
    static Result<std::optional<TeamStatus>> of(Store &store);

    /// Names and values, for people.
    std::vector<std::pair<std::string, std::string>> facts() const;
};

std::string describeShared(Sharing sharing);
json::Object toJson(const TeamStatus &status);

} // namespace tw::team
