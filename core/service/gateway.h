#pragma once

#include "core/base/webaddress.h"
#include "core/service/dispatcher.h"
#include "core/service/executions.h"

namespace tw::service {

/// Decides calls from one agent to another, forwards them, and records how they end.
/// Its state belongs to the network's thread.
class Gateway : public QObject {
    Q_OBJECT

public:
    /// `timeout` is how long a target has to answer.
    Gateway(Dispatcher &dispatcher, Milliseconds timeout)
        : m_dispatcher(dispatcher)
        , m_timeout(timeout)
    {
    }

    void addRoutes(Routes &routes);

private:
    enum class CallMode { Sync, Async };
    struct Admitted;

    static Admitted prepare(const Call &call, const Agent &target, const Admission &admission,
                            const http::Request &request);

    struct PendingCall {
        Execution execution;
        ExchangePtr waiter; ///< Of a sync call.
        std::unique_ptr<QObject, QScopedPointerDeleteLater> scope; ///< Owns its request and its timer.
        bool isEnding = false;
    };

    struct HeldCall {
        Execution execution;
        std::size_t bytes = 0;
    };

    struct LargeReply {
        std::string id;
        std::size_t bytes = 0;
    };

    Result<Dispatcher::Continuation> admit(CallMode mode, Gate &gate, const Caller &caller,
                                           const ExchangePtr &exchange);
    Dispatcher::Continuation hold(Admitted admitted, Admission admission, const ExchangePtr &exchange);
    void release(Admitted admitted, const Admission &admission);
    /// An async call that has had its 202 has no exchange.
    void launch(Admitted admitted, const ExchangePtr &exchange, CallMode mode);
    bool hasRoomForReply(const std::string &id, std::size_t bytesSoFar);
    void forgetReply(const std::string &id);
    /// `makeEnding` runs on a worker, and reads about `bytes`. `then` runs once the outcome is durable.
    void end(const std::string &id, std::size_t bytes, std::function<Ending()> makeEnding,
             std::function<void()> then = {});

    Result<Dispatcher::Continuation> showStatus(Gate &gate, const Caller &caller,
                                                const ExchangePtr &exchange);
    Result<Dispatcher::Continuation> takeCallback(Gate &gate, const Caller &caller,
                                                  const ExchangePtr &exchange);
    const Execution *find(const std::string &id) const;

    Dispatcher &m_dispatcher;
    const Milliseconds m_timeout;
    std::map<std::string, PendingCall> m_pending;
    std::map<std::string, HeldCall> m_held; ///< Async calls that wait for a person.
    std::vector<LargeReply> m_largeReplies; ///< Arriving or being recorded, the oldest first.
    RecentExecutions m_recent;
};

} // namespace tw::service
