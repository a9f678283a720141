#pragma once

#include "core/rules/policyfile.h"
#include "core/store/rules/rulestore.h"
#include "core/store/store.h"

#include <QCoreApplication>
#include <QTemporaryDir>

#include <cstdio>
#include <cstdlib>

namespace tw::fuzz {

inline void require(bool holds, std::string_view what)
{
    if (holds)
        return;
    std::fprintf(stderr, "broken: %.*s\n", int(what.size()), what.data());
    std::abort();
}

template<class T>
T must(Result<T> result)
{
    require(result.has_value(), result ? "" : result.error().message);
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

/// A store for one run, with a policy that denies the function "forbidden" and one that reads commands.
class Scratch {
public:
    Scratch()
    {
        qputenv("HOME", QFile::encodeName(m_home.path()));
        const PolicyFile file = must(parsePolicyFile(R"([
            {"name": "a", "action": "deny", "allow_functions": ["forbidden"]},
            {"name": "b", "action": "deny", "when": [{"argument": "@command", "operator": "glob", "value": "rm *"}]}])"));
        must(RuleStore(store).edit({"fuzzer", "test"},
                                   [&](const Rules &rules) { return planImport(rules, file, {}); }));
    }

private:
    int m_argc = 0;
    QCoreApplication m_application{m_argc, nullptr};
    QTemporaryDir m_home;

public:
    Store store = must(Store::open(StoreFolder(m_home.path().toStdString() + "/store")));
};

} // namespace tw::fuzz
