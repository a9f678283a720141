#pragma once

#include "core/base/result.h"

#include <list>

namespace tw {

/// Marks the files of an SQLite database as in use by this process, for as long as it lives.
///
/// Closing any descriptor of a file drops every POSIX lock that the process has on it, SQLite's too. Another
/// process then takes itself for the last user and deletes the write-ahead log, and later commits are lost.
class LiveDatabase {
public:
    explicit LiveDatabase(std::string path);
    ~LiveDatabase();
    LiveDatabase(const LiveDatabase &) = delete;
    LiveDatabase &operator=(const LiveDatabase &) = delete;

private:
    std::list<std::string>::iterator m_entry;
};

/// Fails for a file of a LiveDatabase, under any name. Call it before opening a path that came from outside.
Result<> checkNotLiveDatabase(const std::string &path);

} // namespace tw
