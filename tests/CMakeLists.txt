find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

add_library(toolwarden_test_support STATIC
    support/linearevaluator.cpp support/privatepostgres.cpp support/sandbox.cpp support/served.cpp
    support/testing.cpp support/testteam.cpp)
set_target_properties(toolwarden_test_support PROPERTIES AUTOMOC ON)
target_link_libraries(toolwarden_test_support PUBLIC toolwarden_service Qt6::Test PRIVATE toolwarden_build_rules)
target_compile_definitions(toolwarden_test_support PUBLIC TOOLWARDEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(toolwarden-test-writer support/writer.cpp)
target_link_libraries(toolwarden-test-writer PRIVATE toolwarden_build_rules toolwarden_core)

set_source_files_properties(support/tsanclone.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

# One program for many suites, since linking and precompiling cost more than a suite does.
# The suite Foo is the class FooTest in FOLDER/footest.cpp, and a test of its own to ctest.
function(toolwarden_test_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "SUITES;SOURCES;HEADERS")
    add_executable(${target} ${arg_FOLDER}/main.cpp support/tsanclone.cpp ${arg_SOURCES})
    foreach(suite IN LISTS arg_SUITES)
        string(TOLOWER ${suite} name)
        set(source ${CMAKE_CURRENT_SOURCE_DIR}/${arg_FOLDER}/${name}test.cpp)
        # Qt 6.4's moc misreads raw string literals and then misses tests, so it gets a copy without them.
        add_custom_command(OUTPUT ${name}test.moc DEPENDS ${source} VERBATIM
            COMMAND perl -0777 -pe [[s/\bR"(\w*)\(.*?\)\1"/""/gs]] ${source} > ${name}test.input
            COMMAND Qt6::moc -i ${name}test.input -o ${name}test.moc)
        list(APPEND moc_files ${name}test.moc)
        target_sources(${target} PRIVATE ${source})
        add_test(NAME ${suite} COMMAND ${target} ${suite})
        set_tests_properties(${suite} PROPERTIES LABELS ${arg_FOLDER})
    endforeach()
    add_custom_target(${target}-moc DEPENDS ${moc_files})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    toolwarden_target(${target} <QProcess> <QTemporaryDir> <QTest> ${arg_HEADERS})
    target_link_libraries(${target} PRIVATE toolwarden_test_support)
    if(CMAKE_UNITY_BUILD)
        # GCC takes each source of a unity build for a header, where an unnamed namespace would be a mistake.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    endif()
    add_dependencies(${target} ${target}-moc toolwarden)
endfunction()

toolwarden_test_program(toolwarden-core-tests FOLDER core HEADERS <rapidcheck.h> SUITES
    AdminApi AgentHistory Ask AuditApi Chain CheckApi CommandLine Concurrency Condition Connect Effects Engine Exec Fault
    Filter Findings Forward Gate Gateway Grants History Hook HookSetup HttpServer Insight Json Layers Library Lint Lookback Manual Mcp
    McpConfig McpPeers McpPins Memory NamedFiles Pack Permissions PolicyEdits PolicyFile Query
    RealAgents Recovery Replay RuleCheck RuleHistory Scrubber Search Secrets Sequences SessionEvents Sessions Shell Skill Store
    Team TeamFault Text)
target_link_libraries(toolwarden-core-tests PRIVATE rapidcheck PkgConfig::re2 Toolwarden::Toolwarden)
target_compile_definitions(toolwarden-core-tests PRIVATE
    TOOLWARDEN_BINARY_DIR="${PROJECT_BINARY_DIR}"
    TOOLWARDEN_NODE_MODULES="${PROJECT_SOURCE_DIR}/build/mcpsdk/node_modules"
    TOOLWARDEN_CXX_FLAGS="${CMAKE_CXX_FLAGS}")
# The library's test installs everything.
add_dependencies(toolwarden-core-tests toolwarden-test-writer toolwarden-gui toolwarden-reference)

# The library's test builds the example against the installed package; this target is for the linter.
add_executable(toolwarden-example EXCLUDE_FROM_ALL ../examples/supervisor/main.cpp)
target_link_libraries(toolwarden-example PRIVATE toolwarden_build_rules Toolwarden::Toolwarden)

toolwarden_test_program(toolwarden-ui-tests FOLDER ui SOURCES ui/driver.cpp ui/screencheck.cpp
    HEADERS <QAbstractItemView> <QApplication> <QDialog> <QMainWindow> <QTableView>
    SUITES AccessPage AgentTab AllowlistPage ApprovalsPage AuditPage ConnectionsPage Desktop Look Loop ManyPolicies
        McpPage Navigation SessionsPage SkillsPage Sync TailPage TeamPages Tour)
target_link_libraries(toolwarden-ui-tests PRIVATE toolwarden_ui)
add_dependencies(toolwarden-ui-tests toolwarden-gui)
