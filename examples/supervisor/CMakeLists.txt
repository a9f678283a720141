cmake_minimum_required(VERSION 3.25)
project(Supervisor LANGUAGES CXX)

find_package(Toolwarden REQUIRED)

add_executable(supervisor main.cpp)
target_link_libraries(supervisor PRIVATE Toolwarden::Toolwarden)
