file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER commands EXCLUDE REGEX "/main.cpp$")
add_library(toolwarden_cli STATIC ${commands})
toolwarden_target(toolwarden_cli <QVariant> <stop_token>)
target_link_libraries(toolwarden_cli PUBLIC toolwarden_core PRIVATE CLI11::CLI11)

add_executable(toolwarden cli/main.cpp)
target_link_libraries(toolwarden PRIVATE toolwarden_build_rules toolwarden_cli)

add_executable(toolwarden-serve serve/main.cpp)
target_link_libraries(toolwarden-serve PRIVATE toolwarden_build_rules toolwarden_cli toolwarden_service)
add_dependencies(toolwarden toolwarden-serve)
# Its threads free each other's memory on every request, for which glibc takes locks. A sanitizer brings its own.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
    target_link_libraries(toolwarden-serve PRIVATE ${MIMALLOC_LIBRARY})
endif()

add_executable(toolwarden-gui gui/main.cpp)
target_link_libraries(toolwarden-gui PRIVATE toolwarden_build_rules toolwarden_ui)

install(TARGETS toolwarden toolwarden-gui toolwarden-serve)
