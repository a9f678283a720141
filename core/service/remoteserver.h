#pragma once

#include "core/base/webaddress.h"
#include "core/http/message.h"
#include "core/rules/policyfile.h"

#include <QObject>

namespace tw::service {

/// The policies of an AgentField or of another Toolwarden, through its admin API.
/// Destroying it cancels what it is doing.
class RemoteServer : public QObject {
    Q_OBJECT

public:
    struct Login {
        WebAddress address;
        std::string adminToken;
        std::string apiKey; ///< AgentField wants one beside the token.
    };

    struct Snapshot {
        std::vector<StoredPolicy> policies; ///< In evaluation order.
        bool isToolwarden = false;

        PolicyFile asFile() const;
        /// What gives the server the local policies. With `replace`, it loses its others.
        Result<ChangeSet> planPush(const Rules &local, bool replace) const;
    };

    explicit RemoteServer(Login login, QObject *parent = nullptr)
        : QObject(parent)
        , m_login(std::move(login))
    {
    }

    void fetch(std::function<void(Result<Snapshot>)> done);
    /// Fails with Conflict if the server no longer holds `planned`. The API has no transactions, so any
    /// other failure says how far it got.
    void push(const Snapshot &planned, const ChangeSet &changes, std::function<void(Result<>)> done);

private:
    struct Push;

    void request(const char *method, const std::string &path, std::string body,
                 std::function<void(Result<json::Value>)> done);
    void pushNext(const std::shared_ptr<Push> &push);

    Login m_login;
};

} // namespace tw::service
