#pragma once

#include "core/store/state/approvalstore.h"
#include "tests/support/sandbox.h"

namespace tw::test {

constexpr const char *askForDeploys = R"([{"name": "Deploys", "allow_functions": ["deploy"], "action": "ask"},
    {"name": "Echo", "action": "ask", "when": [{"argument": "@command", "operator": "glob", "value": "echo *"}]}])";

/// A store that asks, with a person at it.
struct Attended {
    Attended()
    {
        box.importPolicies(askForDeploys);
        presence = must(Presence::open(box.folder().presenceFile()));
        must(presence->attend());
    }

    /// Waits for a call to be held.
    std::string held()
    {
        std::vector<EntryId> ids;
        if (!QTest::qWaitFor([&] { return !(ids = must(ApprovalStore(box.store()).waitingIds())).empty(); }))
            qFatal("no call is waiting");
        return std::to_string(number(ids.front()));
    }

    int answer(bool allows)
    {
        return box
            .run(allows ? Strings{"approvals", "allow", held()}
                        : Strings{"approvals", "deny", held(), "--note", "not today"})
            .status;
    }

    Sandbox box;
    std::optional<Presence> presence;
};

} // namespace tw::test
