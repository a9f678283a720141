#include "core/service/commitplanner.h"
#include "tests/support/testing.h"

using namespace std::chrono_literals;

namespace tw::test {
namespace {

using service::CommitPlanner;

CommitPlanner plannerAfter(CommitPlanner::Duration commit, std::size_t jobs, std::size_t waiting)
{
    CommitPlanner planner;
    for (int i = 0; i < 100; ++i)
        planner.noteCommit(commit);
    planner.noteBatch(jobs, waiting);
    return planner;
}

} // namespace

class CommitPlannerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aQuickDiskTakesHalfOfTheClientsWithoutWaiting()
    {
        const CommitPlanner::Plan plan = plannerAfter(250us, 60, 4).plan(4, 0us);
        QCOMPARE(plan.mostJobs, 32);
        QCOMPARE(plan.patience, 0us);
    }

    void aSlowDiskWaitsHalfACommitForAll()
    {
        const CommitPlanner::Plan plan = plannerAfter(4ms, 60, 4).plan(4, 0us);
        QCOMPARE(plan.mostJobs, 64);
        QCOMPARE(plan.expectedJobs, 64);
        QCOMPARE(plan.patience, 2ms);
        QCOMPARE(plannerAfter(40ms, 60, 4).plan(4, 0us).patience, 5ms);
    }

    void aLoneClientWaitsForNobody() { QCOMPARE(plannerAfter(4ms, 1, 0).plan(1, 0us).expectedJobs, 1); }

    void aPauseCountsAsWaiting()
    {
        const CommitPlanner planner = plannerAfter(4ms, 8, 0);
        QCOMPARE(planner.plan(1, 1500us).patience, 500us);
        QCOMPARE(planner.plan(1, 1s).patience, 0us);
    }

    void rareStallsDoNotMakeADiskSlow()
    {
        CommitPlanner planner = plannerAfter(250us, 16, 16);
        for (int i = 0; i < 100; ++i) {
            planner.noteCommit(i % 5 == 0 ? 1s : 250us);
            QCOMPARE(planner.plan(16, 0us).patience, 0us);
        }
    }
};

TW_SUITE(CommitPlannerTest);

} // namespace tw::test

#include "commitplannertest.moc"
