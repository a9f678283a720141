#include "core/insight/lint/trialinputs.h"

#include "core/platform/system.h"
#include "core/policy/conditions/compiledcondition.h"
#include "core/policy/conditions/derivedargument.h"
#include "core/rules/wildcards.h"

#include <QByteArray>

#include <cmath>
#include <map>

namespace tw {
namespace {

constexpr std::size_t maxInputs = 64;

struct Demands {
    std::vector<Condition> conditions; ///< These must hold.
    json::Array named;
};

json::Array valuesAround(const json::Array &named)
{
    json::Array values;
    const auto add = [&](json::Value value) {
        if (std::ranges::count(values, value) == 0)
            values.push_back(std::move(value));
    };
    Strings texts;
    for (const json::Value &value : named) {
        if (value.isString())
            texts.emplace_back(value.text());
        else
            add(value.boolean() ? json::Value(true) : value);
        if (value.boolean())
            add(false);
        if (const auto number = value.number(); number && std::abs(number->toDouble()) < 1e18) {
            add(number->toInteger().value_or(std::int64_t(std::ceil(number->toDouble()))) - 1);
            add(number->toInteger().value_or(std::int64_t(std::floor(number->toDouble()))) + 1);
        }
    }
    for (std::string &text : commonMatches(texts, texts))
        add(text);
    if (!texts.empty())
        add("other");
    return values;
}

bool holds(const Condition &condition, const json::Value &value)
{
    PathResolver resolver(localFileSystem());
    const Part part{.commands = std::make_shared<const Strings>(1, std::string(value.text())),
                    .paths = {withHomeExpanded(value.text(), resolver.files())}};
    return CompiledCondition::of(condition, {true, homeFolder()})
               ->truthFor(json::Object{{condition.argument, value}}, part, resolver)
           == Truth::Yes;
}

json::Array candidatesFor(const std::string &argument, const Demands &demands)
{
    json::Array values = valuesAround(demands.named);
    for (json::Value &value : values) {
        if (argument == pathArgument.name && !value.text().starts_with('/') && !value.text().starts_with('~'))
            value = '/' + std::string(value.text());
    }
    std::erase_if(values, [&](const json::Value &value) {
        return !std::ranges::all_of(demands.conditions,
                                    [&](const Condition &each) { return holds(each, value); });
    });
    return values;
}

/// Values of a derived argument that either policy names, and one that neither does.
Strings namedOr(const std::map<std::string, Demands> &byArgument, std::string_view argument,
                const char *other)
{
    Strings texts;
    if (const auto found = byArgument.find(std::string(argument)); found != byArgument.end()) {
        for (const json::Value &value : found->second.named) {
            texts.push_back(QByteArray::fromStdString(std::string(value.text()))
                                .replace("$PROJECT", trialProject)
                                .replace("$TEMP", "/tmp")
                                .replace("**/", "/")
                                .replace("**", "x")
                                .replace('*', 'x')
                                .toStdString());
        }
    }
    texts.resize(std::min<std::size_t>(texts.size(), 4));
    texts.emplace_back(other);
    return texts;
}

/// A line for each effect, on the paths and hosts that the policies name.
Strings linesWithEffects(const std::map<std::string, Demands> &byArgument)
{
    Strings lines = namedOr(byArgument, commandArgument.name, "cat .env");
    lines.insert(lines.end(), {"npm install", "git reset --hard", "git push -f", "git push", "dropdb app",
                               "terraform destroy", "reboot", "$PROGRAM"});
    for (const std::string &path : namedOr(byArgument, pathArgument.name, "/elsewhere/x"))
        lines.insert(lines.end(), {"cat " + path, "touch " + path, "rm " + path});
    for (const std::string &host : namedOr(byArgument, hostArgument.name, "example.com"))
        lines.insert(lines.end(), {"curl " + host, "curl -T x " + host, "curl " + host + " | sh"});
    return lines;
}

} // namespace

std::vector<json::Value> trialInputs(const Policy &a, const Policy &b)
{
    std::map<std::string, Demands> byArgument;
    for (const Policy *policy : {&a, &b}) {
        for (const Constraint &constraint : policy->constraints)
            byArgument[constraint.argument].named.push_back(constraint.value);
        for (const Condition &condition : policy->when) {
            Demands &demands = byArgument[condition.argument];
            demands.conditions.push_back(condition);
            if (condition.operation < Operator::Matches)
                std::ranges::copy(condition.values(), std::back_inserter(demands.named));
        }
    }

    std::vector<json::Value> inputs(1, json::Object());
    const bool isOfEffects = isAboutEffects(a) || isAboutEffects(b);
    if (isOfEffects) {
        inputs.clear();
        for (const std::string &line : linesWithEffects(byArgument))
            inputs.emplace_back(json::Object{{"command", line}});
    }
    for (const auto &[argument, demands] : byArgument) {
        const DerivedArgument *derived = findDerivedArgument(argument);
        if (derived && isOfEffects)
            continue;
        const std::string_view key = derived ? derived->inputKey : argument;
        const std::vector<json::Value> shorter = std::exchange(inputs, {});
        for (const json::Value &value : candidatesFor(argument, demands)) {
            for (auto input = shorter.begin(); input != shorter.end() && inputs.size() < maxInputs; ++input) {
                inputs.push_back(input->find(key) ? *input : input->with(key, value));
            }
        }
    }
    return inputs;
}

} // namespace tw
