#pragma once

#include "core/store/store.h"

#include <map>

namespace tw {

/// When each agent was last heard from. This is no part of the rules, so it changes no revision.
class Sightings {
public:
    using Times = std::map<std::string, Timestamp>;

    explicit Sightings(Store &store)
        : m_database(store.database())
    {
    }

    Result<> note(const std::string &agent, Timestamp time);
    Result<Times> all();

private:
    Database &m_database;
};

} // namespace tw
