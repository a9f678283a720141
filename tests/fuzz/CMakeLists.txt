# Only the fuzz preset, with clang, can link these. Elsewhere the targets are for the linter.
foreach(reader IN ITEMS effects history hook mcp query shell)
    add_executable(toolwarden-${reader}-fuzzer EXCLUDE_FROM_ALL ${reader}fuzzer.cpp)
    target_link_libraries(toolwarden-${reader}-fuzzer PRIVATE toolwarden_build_rules toolwarden_core)
    target_link_options(toolwarden-${reader}-fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
