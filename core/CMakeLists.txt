# Text, JSON and the rules. Pure: the linker keeps SQL out of it.
add_library(toolwarden_policy STATIC
    base/result.cpp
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
    text/outputfile.cpp
    text/strings.cpp
    text/textreader.cpp
    text/timestamp.cpp
    text/unicode.cpp)
toolwarden_target(toolwarden_policy <QString> <QVarLengthArray>)
target_link_libraries(toolwarden_policy
    PUBLIC Qt6::Core tl::expected PkgConfig::nettle
    PRIVATE simdjson::simdjson yaml-cpp PkgConfig::re2)

# The audit trail, the store, the gate and the agents' formats. It links neither Gui nor Widgets.
add_library(toolwarden_core STATIC
    agents/claudehistory.cpp
    agents/importer.cpp
    agents/toolcalls.cpp
    agents/toolkind.cpp
    agents/toolwardenhistory.cpp
    audit/cells.cpp
    audit/entry.cpp
    audit/entryformat.cpp
    audit/fileedit.cpp
    audit/namedsecrets.cpp
    audit/query.cpp
    audit/redactor.cpp
    audit/scrubber.cpp
    audit/tally.cpp
    gate/childprocess.cpp
    gate/filter.cpp
    gate/gate.cpp
    store/auditsearch.cpp
    store/bulkwriter.cpp
    store/calllog.cpp
    store/candidates.cpp
    store/checksumvfs.cpp
    store/database.cpp
    store/exporter.cpp
    store/indexterms.cpp
    store/ledger.cpp
    store/presence.cpp
    store/pruner.cpp
    store/querysql.cpp
    store/refusallog.cpp
    store/rulestore.cpp
    store/schema.cpp
    store/searchindex.cpp
    store/store.cpp
    store/storefolder.cpp
    store/verifier.cpp)
toolwarden_target(toolwarden_core <QVariant> <stop_token>)
target_link_libraries(toolwarden_core
    PUBLIC toolwarden_policy Threads::Threads
    PRIVATE Qt6::Sql SQLite::SQLite3 PkgConfig::re2 PkgConfig::xxhash)
