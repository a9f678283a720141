#pragma once

#include "core/base/result.h"

namespace tw {

class Database;
class Postgres;
class Sql;
class Store;

/// The connection of a store. Only code under core/store includes what is needed to use it.
Database &databaseOf(Store &store);
/// The connection that has the trail that people search, and a hub's machines: the same, or PostgreSQL.
Sql &sqlOfTrail(Store &store);
/// Null unless that is PostgreSQL.
Postgres *postgresOf(Store &store);

/// The base of the classes for a store's subjects, which are cheap to make and hold no data.
class StoreView {
public:
    explicit StoreView(Store &store)
        : m_store(store)
        , m_database(databaseOf(store))
    {
    }

protected:
    Store &m_store;
    Database &m_database;
};

} // namespace tw
