#include "core/backend/hubcodec.h"

namespace tw {
namespace {

using Handler = std::function<Result<json::Value>(Backend &, const json::Value &arguments)>;
using Ids = std::vector<EntryId>;

template<class T>
struct Owned {
    using Type = std::remove_cvref_t<T>;
};
template<>
struct Owned<std::span<const EntryId>> {
    using Type = Ids;
};

/// Reads the arguments that `call` takes after the backend, and writes what it returns.
template<class T, class... Arguments>
Handler handlerOf(std::function<Result<T>(Backend &, Arguments...)> call)
{
    return [call = std::move(call)](Backend &backend, const json::Value &given) -> Result<json::Value> {
        std::tuple<typename Owned<Arguments>::Type...> arguments;
        TW_TRY(json::decodeInto(arguments, given).within("the arguments"));
        const Result<T> result = std::apply([&](auto &...each) { return call(backend, each...); }, arguments);
        if (!result)
            return fail(result.error());
        if constexpr (std::is_void_v<T>)
            return json::Value();
        else
            return json::encode(*result);
    };
}

template<class Call>
Handler calling(Call call)
{
    return handlerOf(std::function(call));
}

template<class Part, class T, class... Arguments>
Handler calling(Part &(Backend::*part)(), Result<T> (Part::*method)(Arguments...))
{
    return calling([=](Backend &backend, Arguments... each) { return ((backend.*part)().*method)(each...); });
}

Result<std::optional<Agent>> changeAgent(Backend &backend, const AgentChange &change)
{
    const auto apply = [&](const std::optional<Agent> &present) -> Result<std::optional<Agent>> {
        if (present != change.before)
            return fail(ErrorCode::Conflict,
                        "the agent " + quote(change.id) + " was changed elsewhere in the meantime");
        return change.after;
    };
    return backend.rules().editAgent({change.id, apply, change.verb, change.reason});
}

/// The first of the rows, up to a few MiB, and how many ids that has used up.
Result<std::pair<std::size_t, std::vector<Entry>>> loadSome(Backend &backend, const Ids &ids)
{
    constexpr std::size_t idsAtOnce = 50;
    std::pair<std::size_t, std::vector<Entry>> loaded;
    auto &[used, rows] = loaded;
    for (std::size_t bytes = 0; used < ids.size() && bytes < 4 << 20;) {
        const auto some = std::span(ids).subspan(used, std::min(idsAtOnce, ids.size() - used));
        used += some.size();
        TW_TRY(backend.trail().each(some, [&, &rows = rows](Entry row) {
            bytes += row.input.value_or(JsonText()).text.size() + row.result.value_or(JsonText()).text.size();
            rows.push_back(std::move(row));
            return Result<>();
        }));
    }
    return loaded;
}

const std::map<std::string_view, Handler> &adminCalls()
{
    constexpr auto rules = &Backend::rules;
    constexpr auto trail = &Backend::trail;
    constexpr auto insight = &Backend::insight;
    constexpr auto sessions = &Backend::sessions;
    constexpr auto hub = &Backend::hub;
    static const std::map<std::string_view, Handler> calls{
        {"rules.load", calling(rules, &RuleBackend::load)},
        {"rules.apply", calling(rules, &RuleBackend::apply)},
        {"rules.changeAgent", calling(changeAgent)},
        {"rules.history", calling(rules, &RuleBackend::history)},
        {"rules.hits", calling(rules, &RuleBackend::hits)},
        {"rules.lastSeen", calling(rules, &RuleBackend::lastSeen)},
        {"rules.refusals", calling(rules, &RuleBackend::refusals)},
        {"rules.resetRefusals", calling(rules, &RuleBackend::resetRefusals)},
        {"rules.restoreRefusals", calling(rules, &RuleBackend::restoreRefusals)},

        {"trail.find", calling(trail, &TrailBackend::find)},
        {"trail.load", calling(loadSome)},
        {"trail.slowest", calling(trail, &TrailBackend::slowest)},
        {"trail.entry", calling(trail, &TrailBackend::entry)},
        {"trail.count", calling(trail, &TrailBackend::count)},
        {"trail.tally", calling([](Backend &backend, const Query &query, Tally tally) -> Result<Tally> {
             TW_TRY(backend.trail().tally(query, tally, {}));
             return tally;
         })},
        {"trail.lastRecord", calling(trail, &TrailBackend::lastRecord)},
        {"trail.changesAfter", calling(trail, &TrailBackend::changesAfter)},
        {"trail.recentValues", calling(trail, &TrailBackend::recentValues)},
        {"trail.recentTools", calling(trail, &TrailBackend::recentTools)},
        {"trail.recentTags", calling(trail, &TrailBackend::recentTags)},
        {"trail.verify", calling([](Backend &backend, const std::optional<Checkpoint> &expected) {
             return backend.maintenance().verify(expected, {});
         })},
        {"trail.prune", calling([](Backend &backend, const Retention &retention) {
             return backend.maintenance().prune(retention, {});
         })},
        {"live.state", calling([](Backend &backend) -> Result<std::pair<RecordNumber, std::int64_t>> {
             TW_ASSIGN(const LiveBackend::State state, backend.live().state());
             return std::pair(state.lastRecord, state.revision);
         })},

        {"insight.replay",
         calling([](Backend &backend, const Rules &today, const ChangeSet &changes, const Query &query) {
             return backend.insight().replay(today, changes, query, {});
         })},
        {"insight.traffic", calling(insight, &InsightBackend::traffic)},
        {"insight.explain", calling(insight, &InsightBackend::explain)},
        {"insight.draft", calling(insight, &InsightBackend::draft)},
        {"insight.suggestAllowlists", calling(insight, &InsightBackend::suggestAllowlists)},

        {"sessions.list",
         calling([](Backend &backend, const Query &query) { return backend.sessions().list(query, {}); })},
        {"sessions.story", calling(sessions, &SessionBackend::story)},
        {"sessions.storyOfRows", calling(sessions, &SessionBackend::storyOfRows)},
        {"sessions.touched", calling(sessions, &SessionBackend::touched)},
        {"sessions.report", calling(sessions, &SessionBackend::report)},
        {"sessions.finding", calling(sessions, &SessionBackend::finding)},
        {"sessions.review", calling(sessions, &SessionBackend::review)},
        {"sessions.draftFor", calling(sessions, &SessionBackend::draftFor)},
        {"sessions.addNote", calling(sessions, &SessionBackend::addNote)},
        {"sessions.notesOn", calling(sessions, &SessionBackend::notesOn)},

        {"hub.overview", calling(hub, &HubAdminBackend::overview)},
        {"hub.invite", calling(hub, &HubAdminBackend::invite)},
        {"hub.revoke", calling(hub, &HubAdminBackend::revoke)},
        {"hub.setGroup", calling(hub, &HubAdminBackend::setGroup)},
        {"hub.clearFault", calling(hub, &HubAdminBackend::clearFault)},
        {"hub.baselines", calling(hub, &HubAdminBackend::baselines)},
        {"hub.plan", calling(hub, &HubAdminBackend::plan)},
        {"hub.replayOnFleet", calling(hub, &HubAdminBackend::replayOnFleet)},
        {"hub.publish", calling(hub, &HubAdminBackend::publish)},
    };
    return calls;
}

Result<json::Value> runAdminCall(Backend &backend, const json::Value &request)
{
    if (request["version"] != TOOLWARDEN_VERSION)
        return invalid("the hub runs Toolwarden " TOOLWARDEN_VERSION
                       ", and an admin needs the same version, not "
                       + quote(request["version"].text()));
    const auto call = adminCalls().find(request["call"].text());
    if (call == adminCalls().end())
        return fail(ErrorCode::NotFound, "the hub has no call " + quote(request["call"].text()));
    return call->second(backend, request["arguments"]);
}

} // namespace

json::Value answerAdminCall(Backend &backend, const json::Value &request)
{
    const Result<json::Value> result = runAdminCall(backend, request);
    return json::Object{result ? json::Member{"result", *result}
                               : json::Member{"error", json::encode(result.error())}};
}

json::Value json::Codec<Rules>::encode(const Rules &rules)
{
    return json::encode(
        std::tie(rules.policies, rules.allowlists, rules.agents, rules.settings, rules.revision));
}

Result<Rules> json::Codec<Rules>::decode(const Value &json)
{
    Rules rules;
    auto members = std::tie(rules.policies, rules.allowlists, rules.agents, rules.settings, rules.revision);
    TW_TRY(decodeInto(members, json));
    return rules;
}

} // namespace tw
