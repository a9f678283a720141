add_library(toolwarden_cli STATIC cli/command.cpp cli/serve.cpp cli/terminal.cpp)
target_link_libraries(toolwarden_cli PUBLIC toolwarden_core PRIVATE toolwarden_build_rules CLI11::CLI11)

add_executable(toolwarden
    cli/agent.cpp
    cli/allowlist.cpp
    cli/approvals.cpp
    cli/auditinsight.cpp
    cli/auditread.cpp
    cli/auditupkeep.cpp
    cli/check.cpp
    cli/completions.cpp
    cli/config.cpp
    cli/configchanges.cpp
    cli/connect.cpp
    cli/entryline.cpp
    cli/exec.cpp
    cli/filter.cpp
    cli/findings.cpp
    cli/generate.cpp
    cli/hook.cpp
    cli/main.cpp
    cli/manualpage.cpp
    cli/mcp.cpp
    cli/mcpadmin.cpp
    cli/pastasks.cpp
    cli/permissions.cpp
    cli/policy.cpp
    cli/policychecks.cpp
    cli/policyhistory.cpp
    cli/policypacks.cpp
    cli/rules.cpp
    cli/session.cpp
    cli/setup.cpp
    cli/skill.cpp)
toolwarden_target(toolwarden <QVariant> <stop_token>)
target_link_libraries(toolwarden PRIVATE toolwarden_cli)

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
