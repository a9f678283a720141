cmake_minimum_required(VERSION 3.25)
project(Toolwarden VERSION 0.1.0 DESCRIPTION "Shows and decides what AI agents do with their tools" LANGUAGES CXX)

option(BUILD_TESTING "Build the tests" OFF)

include(GNUInstallDirs)
include(cmake/BuildRules.cmake)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Sql Widgets Svg)
find_package(PkgConfig REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(tl-expected REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_subdirectory(core)
add_subdirectory(library)
add_subdirectory(app)
