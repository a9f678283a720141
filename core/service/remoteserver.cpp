#include "core/service/remoteserver.h"

#include "core/http/fetch.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/rules/agentfield.h"

namespace tw::service {
namespace {

const std::string remotePolicies = "/api/v1/admin/policies";

Result<json::Value> readRemoteAnswer(const Result<http::Response> &response)
{
    if (!response)
        return fail(response.error());
    Result<json::Value> body = json::parse(response->body).within("the server's answer");
    if (response->status / 100 == 2)
        return body;
    const std::string_view hint = response->status == 401   ? " (check the API key)"
                                  : response->status == 403 ? " (check the admin token)"
                                  : response->status == 404
                                      ? " (check the address, and that authorization is switched on there)"
                                      : "";
    const std::string_view message = body ? (*body)["message"].text() : "";
    return invalid("the server answered " + std::to_string(response->status) + std::string(hint)
                   + (message.empty() ? "" : ": " + shortened(message, 300)));
}

Result<std::vector<StoredPolicy>> readRemotePolicies(const Result<json::Value> &listing)
{
    if (!listing)
        return fail(listing.error());
    if (!listing->find("policies"))
        return invalid("the server's answer has no \"policies\"");
    std::vector<StoredPolicy> policies;
    for (const json::Value &item : (*listing)["policies"].items()) {
        const std::string place = "the server's policy " + quote(item["name"].text());
        TW_ASSIGN(Policy policy, policyFromJson(item).within(place));
        if (!item["id"].integer())
            return invalid(place + " has no id");
        policies.push_back({PolicyId(*item["id"].integer()), std::move(policy)});
    }
    sortForEvaluation(policies);
    return policies;
}

/// A field that a PUT leaves out is kept, so one that is to be cleared must be named.
json::Value withEveryField(const PolicyChange &change)
{
    json::Value after = toJson(*change.after);
    for (const json::Member &member : change.before ? toJson(*change.before) : json::Object()) {
        if (!after.find(member.key))
            after = after.with(member.key, {});
    }
    return after;
}

} // namespace

struct RemoteServer::Push {
    std::vector<PolicyChange> changes;
    bool toToolwarden = false;
    std::function<void(Result<>)> done;
    std::int64_t made = 0;
};

PolicyFile RemoteServer::Snapshot::asFile() const
{
    return PolicyFile::of(policies);
}

Result<ChangeSet> RemoteServer::Snapshot::planPush(const Rules &local, bool replace) const
{
    if (!isToolwarden)
        TW_TRY(checkFitForAgentField(local.policies));
    return planImport({policies}, PolicyFile::of(local.policies), {.replace = replace});
}

void RemoteServer::request(const char *method, const std::string &path, std::string body,
                           std::function<void(Result<json::Value>)> done)
{
    http::Request message{{{}, std::move(body)}, method, path};
    for (const http::Header &header :
         {http::Header{"X-Admin-Token", m_login.adminToken}, {"X-API-Key", m_login.apiKey}}) {
        if (!header.value.empty())
            message.headers.push_back(header);
    }
    http::Fetch::start(this, m_login.address, std::move(message), std::chrono::seconds(20),
                       [done = std::move(done)](const Result<http::Response> &response) {
                           done(readRemoteAnswer(response));
                       });
}

void RemoteServer::fetch(std::function<void(Result<Snapshot>)> done)
{
    request("GET", remotePolicies, {}, [this, done = std::move(done)](const Result<json::Value> &listing) {
        const Result<std::vector<StoredPolicy>> policies = readRemotePolicies(listing);
        if (!policies)
            return done(fail(policies.error()));
        // Doubt counts as AgentField, which can take less.
        request("GET", "/api/v1/health", {}, [done, policies](const Result<json::Value> &health) {
            done(Snapshot{*policies, health && (*health)["service"].text() == "toolwarden"});
        });
    });
}

void RemoteServer::push(const Snapshot &planned, const ChangeSet &changes, std::function<void(Result<>)> done)
{
    const auto state = std::make_shared<Push>(Push{changes.policies, planned.isToolwarden, std::move(done)});
    fetch([this, planned, state](const Result<Snapshot> &current) {
        if (!current)
            return state->done(fail(current.error()));
        if (!std::ranges::equal(current->policies, planned.policies, [](const auto &a, const auto &b) {
                return a.id == b.id && a.rule == b.rule;
            }))
            return state->done(
                fail(ErrorCode::Conflict,
                     "the server's policies have changed since the preview, so nothing was pushed"));
        pushNext(state);
    });
}

void RemoteServer::pushNext(const std::shared_ptr<Push> &push)
{
    if (push->made == std::ssize(push->changes))
        return push->done({});

    const PolicyChange &change = push->changes[push->made];
    const std::string body =
        !change.after
            ? ""
            : json::write(push->toToolwarden ? withEveryField(change) : toAgentFieldJson(*change.after));
    request(!change.before ? "POST"
            : change.after ? "PUT"
                           : "DELETE",
            remotePolicies + (change.before ? '/' + std::to_string(number(change.id)) : ""), body,
            [this, push, name = change.name()](const Result<json::Value> &answer) {
                if (!answer)
                    return push->done(fail(answer.error().within(
                        "the push stopped at " + quote(name) + ", after " + grouped(push->made) + " of "
                        + counted(std::ssize(push->changes), "step"))));
                ++push->made;
                pushNext(push);
            });
}

} // namespace tw::service
