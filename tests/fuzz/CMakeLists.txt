# Only the fuzz preset, with clang, can link this. Elsewhere the target is for the linter.
add_executable(toolwarden-shell-fuzzer EXCLUDE_FROM_ALL shellfuzzer.cpp)
target_link_libraries(toolwarden-shell-fuzzer PRIVATE toolwarden_build_rules toolwarden_policy)
target_link_options(toolwarden-shell-fuzzer PRIVATE -fsanitize=fuzzer)
