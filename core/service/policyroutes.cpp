#include "core/service/routes.h"

namespace tw::service {
namespace {

using Response = http::Response;

Result<StoredPolicy> policyWithId(const Rules &rules, std::int64_t id)
{
    const auto found = std::ranges::find(rules.policies, PolicyId(id), &StoredPolicy::id);
    if (found == rules.policies.end())
        return fail(ErrorCode::NotFound, "there is no policy with the id " + std::to_string(id));
    return *found;
}

Result<Response> showPolicy(Backend &backend, std::int64_t id, int status)
{
    TW_ASSIGN(const Rules rules, backend.rules().load());
    TW_ASSIGN(const StoredPolicy policy, policyWithId(rules, id));
    return http::jsonResponse(status, toJson(policy));
}

/// A client may not know the fields that go beyond AgentField's, so those that it leaves out are kept.
Result<Policy> policyFromRequest(json::Value body, const Policy &before)
{
    // A file may leave these out, but here that is more likely a slip than a wish to match everyone.
    for (const std::string_view field : {"caller_tags", "target_tags"}) {
        if (body[field].isNull())
            return invalidField(field, "is required; [] matches anyone");
    }
    const json::Value *description = body.find("description");
    const bool keepsDescription = !description || *description == "";
    for (const json::Member &member : toJson(before)) {
        if (isOneOf(member.key, {"enabled", "when", "expires_at"}) && !body.find(member.key))
            body = body.with(member.key, member.value);
    }
    TW_ASSIGN(Policy policy, policyFromJson(body));
    if (keepsDescription)
        policy.description = before.description;
    return policy;
}

Result<Response> savePolicy(Backend &backend, const Exchange &exchange, std::optional<std::int64_t> id)
{
    TW_ASSIGN(const json::Value body, exchange.json());
    if (const std::string_view action = body["action"].text(); body["action"].isString()) {
        if (const Result<Action> known = parseEnum<Action>(action); !known || nameOf(*known) != action)
            return http::errorResponse(400, "invalid_action",
                                       known ? "action: must be in lower case"
                                             : "action: " + known.error().message);
    }
    TW_ASSIGN(const ChangeSet applied, backend.rules().edit([&](const Rules &rules) -> Result<ChangeSet> {
        TW_ASSIGN(const StoredPolicy before, id ? policyWithId(rules, *id) : StoredPolicy());
        TW_ASSIGN(const Policy policy, policyFromRequest(body, before.rule));
        return ChangeSet{{id ? PolicyChange::editing(before, policy) : PolicyChange::adding(policy)}};
    }));
    return id ? showPolicy(backend, *id, 200) : showPolicy(backend, number(applied.policies.front().id), 201);
}

Result<Response> deletePolicy(Backend &backend, const Exchange &, std::int64_t id)
{
    TW_TRY(backend.rules().edit([&](const Rules &rules) -> Result<ChangeSet> {
        TW_ASSIGN(const StoredPolicy policy, policyWithId(rules, id));
        return ChangeSet{{PolicyChange::removing(policy)}};
    }));
    return http::jsonResponse(200, json::Object{{"success", true}, {"message", "Access policy deleted"}});
}

Result<Response> listPolicies(Backend &backend, const Exchange &)
{
    TW_ASSIGN(const Rules rules, backend.rules().load());
    json::Array items;
    for (const StoredPolicy &policy : rules.policies)
        items.emplace_back(toJson(policy));
    return http::jsonResponse(200, json::Object{{"policies", items}, {"total", std::int64_t(items.size())}});
}

Dispatcher::AdminAnswer
withPolicyId(std::function<Result<Response>(Backend &, const Exchange &, std::int64_t)> answer)
{
    return [answer = std::move(answer)](Backend &backend, const Exchange &exchange) -> Result<Response> {
        if (const auto id = parseInteger(exchange.parameter))
            return answer(backend, exchange, *id);
        return http::errorResponse(400, "invalid_id", quote(exchange.parameter) + " is not a policy's id");
    };
}

} // namespace

void addPolicyRoutes(Routes &routes, Dispatcher &dispatcher)
{
    const std::string all = "/api/v1/admin/policies";
    const std::string one = all + "/{id}";
    const auto create = [](Backend &backend, const Exchange &exchange) {
        return savePolicy(backend, exchange, {});
    };
    const auto show = [](Backend &backend, const Exchange &, std::int64_t id) {
        return showPolicy(backend, id, 200);
    };
    routes.insert(
        routes.end(),
        {{"GET", all, Access::Admin, dispatcher.editing(listPolicies), "list_failed"},
         {"POST", all, Access::Admin, dispatcher.editing(create), "create_failed"},
         {"GET", one, Access::Admin, dispatcher.editing(withPolicyId(show)), "list_failed"},
         {"PUT", one, Access::Admin, dispatcher.editing(withPolicyId(savePolicy)), "update_failed"},
         {"DELETE", one, Access::Admin, dispatcher.editing(withPolicyId(deletePolicy)), "delete_failed"}});
}

} // namespace tw::service
