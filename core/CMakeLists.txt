# Text, JSON and the rules. Pure: the linker keeps SQL out of it.
add_library(toolwarden_policy STATIC
    base/sha256.cpp
    json/objectreader.cpp
    json/parse.cpp
    json/value.cpp
    json/write.cpp
    json/yaml.cpp
    policy/allowlist.cpp
    policy/call.cpp
    policy/changeset.cpp
    policy/constraint.cpp
    policy/decider.cpp
    policy/engine.cpp
    policy/importplan.cpp
    policy/patternindex.cpp
    policy/policy.cpp
    policy/policyfile.cpp
    policy/settings.cpp
    policy/wording.cpp
    text/casefold.cpp
    text/strings.cpp
    text/textreader.cpp
    text/timestamp.cpp
    text/unicode.cpp)
toolwarden_target(toolwarden_policy <QString> <QVarLengthArray>)
target_link_libraries(toolwarden_policy
    PUBLIC Qt6::Core tl::expected PkgConfig::nettle
    PRIVATE simdjson::simdjson yaml-cpp PkgConfig::re2)
