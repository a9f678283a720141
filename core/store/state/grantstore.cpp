#include "core/store/state/grantstore.h"

#include "core/base/sha256.h"
#include "core/effects/paths.h"
#include "core/json/write.h"
#include "core/platform/clock.h"
#include "core/store/sql/database.h"
#include "core/store/trail/ledger.h"

namespace tw {
namespace {

/// An agent words a command's description anew, and picks another timeout, when it tries again.
std::string hashOfCall(const Entry &call)
{
    json::Value input = valueOf(call.input);
    if (input["command"].isString()) {
        json::Object rest(input.members().begin(), input.members().end());
        std::erase_if(rest, [](const json::Member &each) {
            return isOneOf(each.key, {"description", "timeout"});
        });
        input = std::move(rest);
    }
    return toHex(
        Sha256().add(json::write(json::Array{call.target, call.function, call.cwd, input})).digest());
}

Result<Grant> grantInRow(const SqlRow &row)
{
    const json::Value object = valueOf(row.json(2));
    Grant grant{.id = EntryId(row.integer(0)),
                .agent = std::string(object["agent"].text()),
                .place = std::string(object["place"].text()),
                .what = std::string(object["call"].text()),
                .by = std::string(object["by"].text()),
                .expires = row.isNull(1) ? std::nullopt : std::optional(fromMilliseconds(row.integer(1)))};
    for (const json::Value &name : object["asked_by"].items())
        grant.askedBy.emplace_back(name.text());
    TW_ASSIGN(grant.scope, parseEnum<GrantScope>(object["scope"].text()));
    if (grant.scope != GrantScope::Retry) {
        TW_ASSIGN(grant.likeCalls, policyFromStoredJson(object["like_calls"]));
    }
    return grant;
}

} // namespace

OptionalText Grant::placeOf(const Entry &call, GrantScope scope)
{
    if (scope == GrantScope::Retry)
        return hashOfCall(call);
    if (scope == GrantScope::Session)
        return call.session;
    if (scope == GrantScope::Agent)
        return "";
    PathResolver resolver(localFileSystem(), call.cwd.value_or(""));
    const std::span<const std::string> project = resolver.foldersOf(Anchor::Project);
    return project.empty() ? std::nullopt : OptionalText(project.front());
}

bool Grant::reaches(const Entry &call, const Strings &askingPolicies) const
{
    const auto isAnswered = [&](const std::string &name) { return std::ranges::count(askedBy, name) > 0; };
    return call.caller.value_or("") == agent && std::ranges::all_of(askingPolicies, isAnswered)
           && placeOf(call, scope) == place;
}

std::string Grant::describeScope() const
{
    const std::array<std::string, 4> scopes{"for one retry", "for the session", "for the project " + place,
                                            "for a time"};
    return scopes.at(std::size_t(scope));
}

json::Object toJson(const Grant &grant)
{
    return {{"scope", nameOf(grant.scope)},
            {"agent", grant.agent},
            {"place", grant.place},
            {"asked_by", grant.askedBy},
            {"like_calls", grant.likeCalls ? json::Value(toJson(*grant.likeCalls)) : json::Value()},
            {"call", grant.what},
            {"by", grant.by},
            {"expires_at", grant.expires ? formatTimestamp(*grant.expires) : json::Value()}};
}

Result<std::vector<Grant>> GrantStore::all()
{
    std::vector<Grant> grants;
    TW_TRY(m_database.each(
        "SELECT id, expires, document FROM grants WHERE expires IS NULL OR expires > ? ORDER BY id DESC",
        {now()}, [&](const SqlRow &row) -> Result<> {
            TW_ASSIGN(grants.emplace_back(),
                      grantInRow(row).within("grant " + std::to_string(row.integer(0))));
            return {};
        }));
    return grants;
}

Result<Grant> GrantStore::add(Grant grant, const Actor &actor)
{
    grant.by = actor.name;
    const json::Value document = toJson(grant);
    TW_TRY(m_database.write([&]() -> Result<> {
        TW_TRY(m_database.execute("DELETE FROM grants WHERE expires <= ?", {now()}));
        TW_ASSIGN(grant.id, Ledger(m_store).appendAdmin(actor, "grant.add", grant.what, document));
        return m_database.execute(
            "INSERT INTO grants VALUES (?, ?, ?)",
            {grant.id, grant.expires ? SqlValue(*grant.expires) : SqlValue(), json::write(document)});
    }));
    return grant;
}

Result<> GrantStore::revoke(EntryId id, const Actor &actor)
{
    return m_database.write([&]() -> Result<> {
        TW_ASSIGN(const std::vector<Grant> grants, all());
        const auto found = std::ranges::find(grants, id, &Grant::id);
        if (found == grants.end())
            return fail(ErrorCode::NotFound, "there is no grant " + std::to_string(number(id)));
        TW_TRY(Ledger(m_store).appendAdmin(actor, "grant.revoke", found->what,
                                           json::Object{{"grant", number(id)}}));
        return m_database.execute("DELETE FROM grants WHERE id = ?", {id});
    });
}

Result<bool> GrantStore::useUp(EntryId id)
{
    std::vector<EntryId> removed;
    TW_TRY(m_database.write([&]() -> Result<> {
        TW_ASSIGN(removed, m_database.ids("DELETE FROM grants WHERE id = ? RETURNING id", {id}));
        return {};
    }));
    return !removed.empty();
}

} // namespace tw
