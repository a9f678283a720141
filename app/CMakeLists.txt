add_executable(toolwarden
    cli/agent.cpp
    cli/allowlist.cpp
    cli/approvals.cpp
    cli/auditread.cpp
    cli/auditupkeep.cpp
    cli/check.cpp
    cli/command.cpp
    cli/config.cpp
    cli/connect.cpp
    cli/exec.cpp
    cli/filter.cpp
    cli/hook.cpp
    cli/lastword.cpp
    cli/main.cpp
    cli/mcp.cpp
    cli/policy.cpp
    cli/serve.cpp
    cli/skill.cpp
    cli/terminal.cpp)
toolwarden_target(toolwarden <QVariant> <stop_token>)
target_link_libraries(toolwarden PRIVATE toolwarden_service CLI11::CLI11)

add_executable(toolwarden-gui gui/main.cpp)
target_link_libraries(toolwarden-gui PRIVATE toolwarden_build_rules toolwarden_ui)

install(TARGETS toolwarden toolwarden-gui)
