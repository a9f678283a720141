#pragma once

#include "core/backend/jobqueue.h"
#include "core/service/route.h"

#include <list>
#include <set>

namespace tw::service {

/// A hub's routes: those of its machines, and the one for an admin's window and commands.
class TeamRoutes : public QObject {
public:
    /// Each side has threads of its own, so that neither a long search nor a busy fleet holds up the other.
    explicit TeamRoutes(const BackendPool::Opener &open);

    void addTo(Routes &routes);

private:
    void answerMachine(team::MachineRoute route, const ExchangePtr &exchange);
    void answerAdmin(const ExchangePtr &exchange);

    BackendPool m_machinePool;
    BackendPool m_adminPool;
    std::set<std::string> m_busyKeys;
    std::list<JobQueue> m_machineQueues;
    std::list<JobQueue> m_adminQueues;
    JobQueue m_adminOverflow;
};

} // namespace tw::service
