#pragma once

#include <string_view>

namespace tw {

constexpr int checksummedPageSize = 4096;
constexpr int checksumBytes = 8;

/// The name of an SQLite file layer that keeps a checksum in the reserved end of each page, and reports
/// a page that fails it as corruption. SQLite alone notices only broken structure, while one changed
/// byte in a posting list would silently drop rows from a search.
std::string_view checksumVfs();

} // namespace tw
