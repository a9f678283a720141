# Pure: the linker keeps the operating system and SQL out of it.
toolwarden_library_of(toolwarden_policy base json shell effects policy)
toolwarden_target(toolwarden_policy <QString> <QVarLengthArray>)
target_link_libraries(toolwarden_policy
    PUBLIC Qt6::Core tl::expected PkgConfig::nettle
    PRIVATE Boost::headers simdjson::simdjson PkgConfig::re2 PkgConfig::utf8proc PkgConfig::xxhash PkgConfig::yaml)

file(GLOB_RECURSE knowledge CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*.yaml
    ${PROJECT_SOURCE_DIR}/resources/*.css)
qt_add_resources(toolwarden_policy knowledge
    PREFIX /core BASE ${PROJECT_SOURCE_DIR}/resources OPTIONS --no-compress FILES ${knowledge})

file(GLOB_RECURSE plugins CONFIGURE_DEPENDS agents/*.js)
qt_add_resources(toolwarden_policy plugins PREFIX /core OPTIONS --no-compress BASE . FILES ${plugins})

# It links neither Gui nor Network.
toolwarden_library_of(toolwarden_core platform rules audit store gate agents mcp skills insight sessions team backend)
set_target_properties(toolwarden_core PROPERTIES AUTOMOC ON)
toolwarden_target(toolwarden_core <QVariant> <stop_token>)
target_link_libraries(toolwarden_core
    PUBLIC toolwarden_policy Threads::Threads
    PRIVATE Qt6::Sql SQLite::SQLite3 PkgConfig::re2 PkgConfig::sodium PkgConfig::xxhash PkgConfig::zstd)

# HTTP, and the service on top of it. The C++ library does without it, and so without Qt Network.
toolwarden_library_of(toolwarden_service http service)
set_target_properties(toolwarden_service PROPERTIES AUTOMOC ON)
toolwarden_target(toolwarden_service <QPointer> <QSslSocket> <QThread> <QTimer> <stop_token>)
target_link_libraries(toolwarden_service PUBLIC toolwarden_core Qt6::Network PRIVATE Boost::headers)
