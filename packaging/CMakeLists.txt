set(application_id org.toolwarden.Toolwarden)
set(share ${CMAKE_INSTALL_DATADIR})

# The program describes its own commands, so these cannot fall behind it.
foreach(pair IN ITEMS "man;toolwarden.1" "bash;toolwarden" "zsh;_toolwarden")
    list(POP_FRONT pair kind file)
    add_custom_command(OUTPUT ${file} DEPENDS toolwarden COMMAND toolwarden generate ${kind} > ${file})
endforeach()
add_custom_command(OUTPUT toolwarden.1.gz DEPENDS toolwarden.1 COMMAND gzip -9 --no-name --keep --force toolwarden.1)
add_custom_target(toolwarden-reference ALL DEPENDS toolwarden.1.gz ${CMAKE_CURRENT_BINARY_DIR}/toolwarden _toolwarden)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/toolwarden.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/toolwarden DESTINATION ${share}/bash-completion/completions)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_toolwarden DESTINATION ${share}/zsh/vendor-completions)
install(FILES ${application_id}.desktop DESTINATION ${share}/applications)
install(FILES ${application_id}.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES ../resources/icons/toolwarden.svg DESTINATION ${share}/icons/hicolor/scalable/apps
    RENAME ${application_id}.svg)
# systemd looks for programs only under /usr, and for units in lib only there. The prefix may be chosen on installing.
install(CODE "
    cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
    cmake_path(APPEND prefix [[${CMAKE_INSTALL_BINDIR}]] toolwarden OUTPUT_VARIABLE program)
    string(REPLACE % %% program \"\${program}\")
    configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/toolwarden.service.in]] [[${CMAKE_CURRENT_BINARY_DIR}/toolwarden.service]] @ONLY)
    set(units [[${share}]])
    if(prefix MATCHES [[^/usr(/local)?/?$]])
        set(units lib)
    endif()
    file(INSTALL [[${CMAKE_CURRENT_BINARY_DIR}/toolwarden.service]] DESTINATION \"\${prefix}/\${units}/systemd/user\")")
install(FILES ../README.md ../LICENSE DESTINATION ${share}/doc/toolwarden)
install(FILES ../LICENSE DESTINATION ${share}/doc/toolwarden RENAME copyright)
install(DIRECTORY ../docs ../examples DESTINATION ${share}/doc/toolwarden PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME toolwarden)
set(CPACK_PACKAGE_CONTACT "The Toolwarden contributors <root@localhost>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "Toolwarden records the tool calls of AI agents, and decides each by allowlists
and policies. Agents reach it through hooks, an MCP proxy, HTTP or a C++
library. This package has the window, the command line, the HTTP service, and
the library with its headers.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/build/package)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# No linker knows of what Qt loads at run time, or of the SQLite that STRICT tables need.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libqt6sql6-sqlite, qt6-qpa-plugins, libssl3, libsqlite3-0 (>= 3.37)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, git, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libqt6sql6-psql, openssl")
include(CPack)
