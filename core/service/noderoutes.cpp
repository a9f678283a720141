#include "core/base/webaddress.h"
#include "core/json/objectreader.h"
#include "core/service/routes.h"

#include <QHostAddress>

namespace tw::service {
namespace {

/// SDKs send much else, which is passed over.
Result<> readTagged(const json::Value &object, std::string &id, Strings &tags)
{
    json::ObjectReader reader(object);
    reader.require("id", id);
    for (const std::string_view field : {"proposed_tags", "tags"}) {
        Strings listed;
        reader.read(field, listed);
        tags.insert(tags.end(), listed.begin(), listed.end());
    }
    return reader.finishIgnoringUnknown();
}

Result<Registration> readRegistration(const json::Value &body)
{
    Registration registration;
    TW_TRY(readTagged(body, registration.id, registration.tags));
    json::ObjectReader reader(body);
    reader.read("base_url", registration.url);
    TW_TRY(reader.finishIgnoringUnknown());
    for (const auto &[field, functions] :
         {std::pair("reasoners", &registration.reasoners), std::pair("skills", &registration.skills)}) {
        if (body[field].items().size() > 1000)
            return invalidField(field, "an agent can have at most 1,000");
        for (const json::Value &function : body[field].items()) {
            TW_TRY(readTagged(function, functions->emplace_back(), registration.tags).within(field));
            TW_TRY(checkName(functions->back()).within(field));
        }
    }
    return registration;
}

bool isSameServer(const WebAddress &a, const WebAddress &b)
{
    const auto isThisMachine = [](const std::string &host) {
        const QHostAddress address(QString::fromStdString(host));
        return address.isLoopback() || address == QHostAddress::AnyIPv4 || address == QHostAddress::AnyIPv6
               || address.toIPv4Address() >> 24 == 127
               || ('.' + host + '.').find(".localhost.") != std::string::npos;
    };
    return a.port == b.port && (a.host == b.host || (isThisMachine(a.host) && isThisMachine(b.host)));
}

/// An agent that stood for another's server could call it under its own tags.
bool claimsOthersServer(const Rules &rules, const Registration &registration)
{
    const Result<WebAddress> wanted = parseWebAddress(registration.url);
    const Agent *own = rules.findAgent(registration.id);
    return wanted && !(own && own->url == registration.url)
           && std::ranges::any_of(rules.agents, [&](const Agent &other) {
                  const Result<WebAddress> theirs = parseWebAddress(other.url);
                  return &other != own && theirs && isSameServer(*wanted, *theirs);
              });
}

Result<http::Response> saveRegistration(Backend &backend, Registration registration, bool trusted)
{
    TW_ASSIGN(const Rules rules, backend.rules().load());
    const bool isUrlRefused = !trusted && claimsOthersServer(rules, registration);
    if (isUrlRefused)
        registration.url.clear();
    TW_ASSIGN(const std::optional<Agent> saved,
              backend.rules().editAgent(AgentEdit::registering(registration, trusted)));
    const Agent *agent = &saved.value();
    json::Object answer{{"success", true},
                        {"message", isUrlRefused ? "Node registered without its base_url, which is another "
                                                   "agent's server; only an admin can set that"
                                    : agent->pending ? "Node registered; its tags await approval"
                                                     : "Node registered"},
                        {"node_id", agent->id},
                        {"resolved_base_url", agent->url},
                        {"callback_discovery", json::Object{{"resolved", agent->url}}}};
    if (agent->pending) {
        Strings waiting = agent->proposedTags;
        std::erase_if(waiting, [&](const std::string &tag) {
            return std::ranges::count(agent->approvedTags, tag) > 0;
        });
        answer.insert(answer.end(), {{"status", lifecycleOf(*agent, true)},
                                     {"proposed_tags", agent->proposedTags},
                                     {"pending_tags", waiting},
                                     {"auto_approved_tags", agent->approvedTags}});
    }
    return http::jsonResponse(201, answer);
}

Dispatcher::AgentWork registering(Dispatcher &dispatcher)
{
    return [&dispatcher](Gate &gate, const Caller &caller,
                         const ExchangePtr &exchange) -> Result<Dispatcher::Continuation> {
        TW_ASSIGN(const json::Value body, exchange->json());
        TW_ASSIGN(const Registration registration, readRegistration(body));
        if (!caller.mayActAs(registration.id))
            return replying(exchange, notYours("the id " + quote(registration.id)));
        TW_TRY(gate.noteSeen(registration.id));
        // Rules change on the editor's thread, since the gate's commit is shared and may be undone.
        return [&dispatcher, exchange, registration, trusted = caller.trusted] {
            dispatcher.editing([registration, trusted](Backend &backend, const Exchange &) {
                return saveRegistration(backend, registration, trusted);
            })(exchange);
        };
    };
}

/// For a route under /nodes/{id}, each of which is a sign of life.
Dispatcher::AgentAnswer aboutOwnNode(json::Object (*describe)(const Agent &))
{
    return [describe](Gate &gate, const Caller &caller, const Exchange &exchange) -> Result<http::Response> {
        if (!caller.mayActAs(exchange.parameter))
            return notYours("the node " + quote(exchange.parameter));
        TW_ASSIGN(const Decider *decider, gate.decider());
        const Agent *agent = decider->rules().findAgent(exchange.parameter);
        if (!agent)
            return http::errorResponse(404, "node not found",
                                       "there is no agent " + quote(exchange.parameter));
        TW_TRY(gate.noteSeen(agent->id));
        return http::jsonResponse(200, describe(*agent));
    };
}

json::Object acknowledgement(const Agent &)
{
    return {{"success", true}, {"message", "received"}, {"timestamp", formatTimestamp(now())}};
}

json::Object describeNode(const Agent &agent)
{
    return {{"id", agent.id},
            {"base_url", agent.url},
            {"lifecycle_status", lifecycleOf(agent, true)},
            {"proposed_tags", agent.proposedTags},
            {"approved_tags", agent.approvedTags}};
}

} // namespace

void addNodeRoutes(Routes &routes, Dispatcher &dispatcher)
{
    for (const char *path : {"/api/v1/nodes/register", "/api/v1/nodes"})
        routes.push_back({"POST", path, Access::Agent, dispatcher.forAgent(registering(dispatcher)),
                          "registration_failed"});
    routes.push_back(
        {"GET", "/api/v1/nodes/{id}", Access::Agent, dispatcher.answeringAgent(aboutOwnNode(describeNode))});
    for (const char *path : {"/api/v1/nodes/{id}/heartbeat", "/api/v1/nodes/{id}/shutdown"})
        routes.push_back(
            {"POST", path, Access::Agent, dispatcher.answeringAgent(aboutOwnNode(acknowledgement))});

    // SDKs send these on their own accord, and log a failure each time.
    const auto discard = [](Gate &, const Caller &, const Exchange &) {
        return http::jsonResponse(200, json::Object{{"success", true}, {"message", "not kept"}});
    };
    for (const char *path : {"/api/v1/workflow/executions/events", "/api/v1/executions/{id}/logs"})
        routes.push_back({"POST", path, Access::Agent, dispatcher.answeringAgent(discard)});
}

} // namespace tw::service
