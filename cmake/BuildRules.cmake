set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these settings ccache skips every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros
        ${CCACHE_PROGRAM})
endif()

# Warnings, hardening and Qt's strict modes, for every target of the project.
add_library(toolwarden_build_rules INTERFACE)
target_include_directories(toolwarden_build_rules INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(toolwarden_build_rules INTERFACE
    -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wshadow -Wnon-virtual-dtor
    -Woverloaded-virtual -Wimplicit-fallthrough
    -Wno-missing-field-initializers # designated initialisers leave members at their defaults on purpose
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> # GCC 12 misreports "literal" + std::string (GCC bug 105329)
    -fstack-protector-strong)
target_compile_definitions(toolwarden_build_rules INTERFACE
    QT_NO_CAST_FROM_ASCII QT_NO_CAST_TO_ASCII QT_NO_CAST_FROM_BYTEARRAY QT_NO_FOREACH QT_NO_KEYWORDS
    QT_NO_NARROWING_CONVERSIONS_IN_CONNECT QT_DISABLE_DEPRECATED_BEFORE=0x060400
    $<$<CONFIG:Debug>:_GLIBCXX_ASSERTIONS>
    TOOLWARDEN_VERSION="${PROJECT_VERSION}")
target_link_options(toolwarden_build_rules INTERFACE LINKER:-z,relro,-z,now LINKER:--as-needed)

find_program(MOLD_PROGRAM mold)
if(MOLD_PROGRAM)
    target_link_options(toolwarden_build_rules INTERFACE $<$<CONFIG:Debug>:-fuse-ld=mold>)
endif()

# Applies the rules to a target and precompiles the standard headers plus any that are named.
function(toolwarden_target target)
    target_link_libraries(${target} PRIVATE toolwarden_build_rules)
    target_precompile_headers(${target} PRIVATE
        <algorithm> <chrono> <functional> <map> <memory> <optional> <span> <string> <unordered_map>
        <variant> <vector> <tl/expected.hpp> ${ARGN})
endfunction()

# A static library of all sources under these folders, so that a new agent or page needs no line in a list.
function(toolwarden_library_of target)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    add_library(${target} STATIC ${sources})
endfunction()
