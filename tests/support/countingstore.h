#pragma once

#include "core/gate/gate.h"
#include "core/json/write.h"
#include "core/rules/packs.h"
#include "tests/support/sandbox.h"

namespace tw::test {

/// A store with rules that look back, and a clock that the test moves.
struct CountingStore {
    explicit CountingStore(const std::string &policies) { box.importPolicies(policies); }
    explicit CountingStore(std::size_t fromTemplate)
        : CountingStore(json::write(json::Array{toJson(policyTemplates().at(fromTemplate))}))
    {
    }

    /// Makes the call through a hook, a second after the last, and ends it if it is let through.
    Admission make(Call call, Status status = Status::Ok)
    {
        call.callId = "toolu_0123456789x" + std::to_string(++serial);
        const HookSource source{.time = time += std::chrono::seconds(1)};
        Admission admission = gate.admit(call, source);
        if (admission.problem)
            qFatal("%s", admission.problem->message.c_str());
        if (admission.proceed)
            must(gate.complete(call, source, {.status = status}));
        return admission;
    }
    bool lets(const Call &call, Status status = Status::Ok) { return make(call, status).proceed; }

    Sandbox box;
    Gate gate{box.folder()};
    Timestamp time = now() - std::chrono::hours(1);
    int serial = 0;
};

inline Call lineOf(const std::string &command, const std::string &session = "s1",
                   const std::string &folder = "/none/work")
{
    return {.function = "Bash",
            .input = json::Object{{"command", command}},
            .caller = "claude",
            .targetTags = Strings{"shell"},
            .cwd = folder,
            .session = session};
}

inline Call transferOf(const std::string &amount, const std::string &caller = "teller")
{
    return {.function = "transfer", .input = parsed(R"({"amount": )" + amount + '}'), .caller = caller};
}

} // namespace tw::test
