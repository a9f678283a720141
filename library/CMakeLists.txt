# The public library. It is shared, so that its users need none of the project's dependencies to build.
add_library(toolwarden_library SHARED allowlist.cpp storeguard.cpp)
add_library(Toolwarden::Toolwarden ALIAS toolwarden_library)
target_link_libraries(toolwarden_library PRIVATE toolwarden_build_rules toolwarden_core)
target_link_options(toolwarden_library PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(toolwarden_library INTERFACE cxx_std_17)
target_sources(toolwarden_library PUBLIC FILE_SET HEADERS BASE_DIRS include FILES
    include/toolwarden/allowlist.h
    include/toolwarden/error.h
    include/toolwarden/export.h
    include/toolwarden/storeguard.h
    include/toolwarden/toolwarden.h)
set_target_properties(toolwarden_library PROPERTIES
    OUTPUT_NAME toolwarden EXPORT_NAME Toolwarden VERSION ${PROJECT_VERSION} SOVERSION 0)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Toolwarden)
write_basic_package_version_file(ToolwardenConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS toolwarden_library EXPORT Toolwarden FILE_SET HEADERS)
install(EXPORT Toolwarden FILE ToolwardenConfig.cmake NAMESPACE Toolwarden:: DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ToolwardenConfigVersion.cmake DESTINATION ${package_dir})
