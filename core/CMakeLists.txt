# Text, JSON and the rules. Pure: the linker keeps SQL out of it.
add_library(toolwarden_policy STATIC
    base/child.cpp
    base/mailbox.cpp
    base/result.cpp
    base/sha256.cpp
    json/document.cpp
    json/number.cpp
    json/objectreader.cpp
    json/parse.cpp
    json/value.cpp
    json/write.cpp
    json/yaml.cpp
    policy/agent.cpp
    policy/agentfield.cpp
    policy/allowlist.cpp
    policy/argument.cpp
    policy/call.cpp
    policy/changeset.cpp
    policy/compiledcondition.cpp
    policy/condition.cpp
    policy/constraint.cpp
    policy/decider.cpp
    policy/engine.cpp
    policy/impact.cpp
    policy/importplan.cpp
    policy/packs.cpp
    policy/parts.cpp
    policy/paths.cpp
    policy/patternindex.cpp
    policy/policy.cpp
    policy/policyfile.cpp
    policy/settings.cpp
    policy/wildcards.cpp
    policy/wording.cpp
    shell/braces.cpp
    shell/grammar.cpp
    shell/operands.cpp
    shell/script.cpp
    shell/words.cpp
    shell/wrappers.cpp
    text/bytesource.cpp
    text/casefold.cpp
    text/cuefinder.cpp
    text/outputfile.cpp
    text/strings.cpp
    text/textreader.cpp
    text/timestamp.cpp
    text/unicode.cpp
    text/webaddress.cpp)
toolwarden_target(toolwarden_policy <QString> <QVarLengthArray>)
target_link_libraries(toolwarden_policy
    PUBLIC Qt6::Core tl::expected PkgConfig::nettle
    PRIVATE simdjson::simdjson PkgConfig::re2 PkgConfig::yaml PkgConfig::zstd)

# The audit trail, the store, the gate and the agents' formats. It links neither Gui nor Widgets.
add_library(toolwarden_core STATIC
    agents/codingagent.cpp
    agents/histories/claudehistory.cpp
    agents/histories/codexhistory.cpp
    agents/histories/geminihistory.cpp
    agents/histories/historyfile.cpp
    agents/histories/historyfollower.cpp
    agents/histories/importer.cpp
    agents/histories/messagelog.cpp
    agents/histories/pairingreader.cpp
    agents/histories/responseitems.cpp
    agents/histories/toolwardenhistory.cpp
    agents/hooks/claudehook.cpp
    agents/hooks/codexhook.cpp
    agents/hooks/cursorhook.cpp
    agents/hooks/geminihook.cpp
    agents/hooks/hermeshook.cpp
    agents/hooks/hook.cpp
    agents/hooks/hookformat.cpp
    agents/setup/connection.cpp
    agents/setup/doctor.cpp
    agents/setup/jsonconfigtext.cpp
    agents/setup/ownprogram.cpp
    agents/setup/yamlconfigtext.cpp
    agents/toolcalls.cpp
    agents/toolkind.cpp
    agents/toolreports.cpp
    audit/cells.cpp
    audit/entry.cpp
    audit/entryformat.cpp
    audit/fileedit.cpp
    audit/namedsecrets.cpp
    audit/query.cpp
    audit/redactor.cpp
    audit/scrubber.cpp
    audit/tally.cpp
    gate/asking.cpp
    gate/childprocess.cpp
    gate/filter.cpp
    gate/gate.cpp
    insight/coverage.cpp
    insight/draft.cpp
    insight/draftconditions.cpp
    insight/explanation.cpp
    insight/hindsight.cpp
    insight/lint.cpp
    insight/lintnames.cpp
    insight/lintreach.cpp
    insight/lintties.cpp
    insight/policytests.cpp
    insight/recordedcall.cpp
    insight/replay.cpp
    insight/sample.cpp
    insight/suggest.cpp
    insight/traffic.cpp
    insight/trialinputs.cpp
    mcp/calltracker.cpp
    mcp/mediator.cpp
    mcp/messages.cpp
    mcp/proxy.cpp
    skills/inventory.cpp
    skills/lifecycle.cpp
    skills/manifest.cpp
    skills/runcommand.cpp
    skills/skillfiles.cpp
    skills/skillfolder.cpp
    skills/skillplan.cpp
    skills/skillrecord.cpp
    skills/skillrun.cpp
    store/approvalstore.cpp
    store/auditsearch.cpp
    store/bulkwriter.cpp
    store/callidentity.cpp
    store/calllog.cpp
    store/candidates.cpp
    store/checksumvfs.cpp
    store/database.cpp
    store/exporter.cpp
    store/gatheredcommit.cpp
    store/hermesdatabase.cpp
    store/hitcounter.cpp
    store/indexterms.cpp
    store/ledger.cpp
    store/opencalls.cpp
    store/presence.cpp
    store/pruner.cpp
    store/querysql.cpp
    store/refusallog.cpp
    store/rulehistory.cpp
    store/rulestore.cpp
    store/schema.cpp
    store/searchindex.cpp
    store/servicelist.cpp
    store/sightings.cpp
    store/skillstore.cpp
    store/store.cpp
    store/storefolder.cpp
    store/storewatcher.cpp
    store/storeworker.cpp
    store/verifier.cpp)
set_target_properties(toolwarden_core PROPERTIES AUTOMOC ON)
toolwarden_target(toolwarden_core <QVariant> <stop_token>)
target_link_libraries(toolwarden_core
    PUBLIC toolwarden_policy Threads::Threads
    PRIVATE Qt6::Sql SQLite::SQLite3 PkgConfig::re2 PkgConfig::xxhash)

# HTTP, and the service on top of it. The C++ library does without it, and so without Qt Network.
add_library(toolwarden_service STATIC
    http/connection.cpp
    http/fetch.cpp
    http/message.cpp
    http/parser.cpp
    http/server.cpp
    service/agentroutes.cpp
    service/auditroutes.cpp
    service/auditstream.cpp
    service/checkroutes.cpp
    service/commitplanner.cpp
    service/desk.cpp
    service/doorkeeper.cpp
    service/executions.cpp
    service/gateway.cpp
    service/gateworker.cpp
    service/noderoutes.cpp
    service/policyroutes.cpp
    service/remoteserver.cpp
    service/route.cpp
    service/service.cpp)
set_target_properties(toolwarden_service PROPERTIES AUTOMOC ON)
toolwarden_target(toolwarden_service <QPointer> <QSslSocket> <QThread> <QTimer> <stop_token>)
target_link_libraries(toolwarden_service PUBLIC toolwarden_core Qt6::Network PRIVATE Boost::headers)
