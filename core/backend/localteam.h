#pragma once

#include "core/backend/backend.h"

namespace tw {

/// The team's part of a local backend, whose store and actor it uses.
class LocalTeam final : public HubAdminBackend, public TeamBackend {
public:
    LocalTeam(Store &store, const Actor &actor)
        : m_store(store)
        , m_actor(actor)
        , m_hub(store, actor)
    {
    }

    Result<team::HubOverview> overview() override { return m_hub.overview(); }
    Result<std::string> invite(const team::InviteOptions &options) override { return m_hub.invite(options); }
    Result<> revoke(const std::string &name) override { return m_hub.revoke(name); }
    Result<> setGroup(const std::string &name, const std::string &group) override
    {
        return m_hub.setGroup(name, group);
    }
    Result<> clearFault(const std::string &name) override { return m_hub.clearFault(name); }
    Result<std::vector<PublishedBaseline>> baselines() override { return m_hub.baselines(); }
    Result<PublishedBaseline> plan(const team::PublishOptions &options) override
    {
        return m_hub.plan(options);
    }
    Result<team::FleetReplay> replayOnFleet(const PublishedBaseline &next) override
    {
        TW_ASSIGN(const team::HubOverview today, overview());
        return team::replayFleet(m_store, today, next);
    }
    Result<> publish(const PublishedBaseline &next) override { return m_hub.publish(next); }

    Result<PublicKey> becomeHub(bool withCertificate) override { return m_hub.init(withCertificate); }
    Result<bool> isHub() override
    {
        TW_ASSIGN(const auto key,
                  fileExists(m_store.folder().hubDatabase()) ? PublicKey() : Fleet(m_store).publicKey());
        return key.has_value();
    }
    Result<std::int64_t> moveHub(const std::string &url) override { return tw::moveHub(m_store, url); }
    Result<team::HubReply> answerMachine(team::MachineRoute route, std::string_view key,
                                         std::string_view body) override
    {
        return team::answerMachine(m_store, route, key, body);
    }

    Result<std::optional<team::TeamStatus>> status() override { return team::TeamStatus::of(m_store); }
    Result<> join(const team::JoinOptions &options, const team::Post &post) override
    {
        return team::join(m_store, options, m_actor, stoppable(post));
    }
    Result<std::optional<Error>> leave(const team::Post &post) override
    {
        return team::leave(m_store, m_actor, stoppable(post));
    }
    Result<team::SyncReport> sync(const team::Post &post) override
    {
        return team::sync(m_store, stoppable(post));
    }
    Result<team::OtlpProgress> forward(const team::OtlpOptions &options, const team::Post &post) override
    {
        return team::forwardToCollector(m_store, options, stoppable(post));
    }

private:
    team::Post stoppable(const team::Post &post) const
    {
        return [&post, stop = m_store.stopToken()](team::Request request) {
            request.stop = stop;
            return post(request);
        };
    }

    Store &m_store;
    const Actor &m_actor;
    team::Hub m_hub;
};

} // namespace tw
