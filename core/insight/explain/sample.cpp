#include "core/insight/explain/sample.h"

#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/policy/conditions/derivedargument.h"
#include "core/policy/decider.h"
#include "core/policy/toolkinds.h"
#include "core/rules/localfacts.h"

namespace tw {
namespace {

Call sampleCall(const Policy &policy, std::string_view sample)
{
    if (const Result<json::Value> arguments = json::parse(sample); arguments && arguments->isObject()) {
        const bool isShell = (*arguments)["command"].isString();
        return {.function = "sample",
                .input = *arguments,
                .targetTags = Strings{isShell ? kinds::shell : kinds::fileRead}};
    }
    if (contains(sample, "://") && !contains(sample, " ") && isAboutEffects(policy))
        return {.function = "WebFetch",
                .input = json::Object{{"url", sample}},
                .targetTags = Strings{kinds::web}};
    const bool aboutCommands =
        std::ranges::count(policy.when, commandArgument.name, &Condition::argument) > 0;
    if (aboutCommands || isAboutEffects(policy) || sample.find(' ') != std::string_view::npos)
        return {.function = "Bash",
                .input = json::Object{{"command", sample}},
                .targetTags = Strings{kinds::shell}};
    return {.function = "Read",
            .input = json::Object{{"file_path", sample}},
            .targetTags = Strings{kinds::fileRead}};
}

} // namespace

SampleResult trySample(const Policy &policy, std::string_view sample)
{
    Rules rules;
    rules.policies.push_back({.rule = {.name = "sample", .action = policy.action, .when = policy.when}});
    std::erase_if(rules.policies.front().rule.when,
                  [](const Condition &each) { return each.argument == cwdArgument.name; });
    Strings met;
    Strings passedOver;
    // A sample runs in no real project, so one is made up for relative paths and `$PROJECT`.
    Call call = sampleCall(policy, sample);
    const auto namesProject = [](const Condition &each) {
        return contains(json::write(each.value), "$PROJECT/");
    };
    if (std::ranges::any_of(policy.when, namesProject))
        call.cwd = "~/project";
    for (const PartDecision &each : deciderFor(std::move(rules)).decideParts(call, currentFacts())) {
        const std::string name = each.part.describe().empty() ? "this call" : each.part.describe();
        if (!each.isSilent())
            (each.decision.policy ? met : passedOver).push_back(name);
    }
    if (met.empty())
        return {false, "does not apply to " + joined(passedOver, " or ")};
    const bool isPartial = policy.action == Action::Allow && !passedOver.empty();
    return {!isPartial, "applies to " + joined(met, " and ")
                            + (isPartial ? ", but not to " + joined(passedOver, " or ") : "")};
}

} // namespace tw
