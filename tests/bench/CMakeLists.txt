add_executable(toolwarden-bench EXCLUDE_FROM_ALL
    ../support/linearevaluator.cpp
    ../support/privatepostgres.cpp
    agentbench.cpp
    callgenerator.cpp
    contentionbench.cpp
    corpus.cpp
    crashtest.cpp
    editbench.cpp
    enginebench.cpp
    insightbench.cpp
    lookbackbench.cpp
    main.cpp
    measure.cpp
    memorybench.cpp
    packbench.cpp
    servicebench.cpp
    sessionbench.cpp
    teambench.cpp
    trailbench.cpp
    windowbench.cpp)
toolwarden_target(toolwarden-bench <QVariant>)
target_link_libraries(toolwarden-bench PRIVATE toolwarden_ui)
target_compile_definitions(toolwarden-bench PRIVATE
    TOOLWARDEN_PROGRAM="$<TARGET_FILE:toolwarden>"
    TOOLWARDEN_BENCH_CACHE="${PROJECT_SOURCE_DIR}/build/bench-cache")
add_dependencies(toolwarden-bench toolwarden)
