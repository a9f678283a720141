#include "core/insight/replay/replay.h"
#include "tests/support/countingstore.h"
#include "tests/support/linearevaluator.h"

#include <random>

using namespace std::chrono_literals;

namespace tw::test {
namespace {

class RandomSequences {
public:
    explicit RandomSequences(unsigned seed)
        : m_random(seed)
    {
    }

    Policy policy(int serial)
    {
        Policy policy{.name = "p" + std::to_string(serial),
                      .allowFunctions = pick<Strings>({{}, {"Bash"}, {"transfer"}}),
                      .action = pick({Action::Deny, Action::Deny, Action::Ask, Action::Allow}),
                      .priority = pick({0, 1, 2}),
                      .when = conditions()};
        const int fields = pick({1, 1, 1, 2, 3});
        if (fields & 1)
            policy.after = lookback();
        if (fields & 2)
            policy.unlessAfter = lookback();
        return policy;
    }

    Call call()
    {
        const auto command = [&] { return pick<std::string>({"ls", "git push", "rm x", "make"}); };
        Call call = pick({true, false})
                        ? lineOf(pick({true, false}) ? command() : command() + " && " + command())
                        : transferOf(pick({"0.1", "0.2", "1", "0.7", "0.1", "2", "0.2", "-1", "\"1\""}));
        call.caller = pick({"a", "b"});
        call.session = pick({"", "s1", "s2"});
        call.cwd = pick({"/none/work", "/none/other"});
        return call;
    }

    template<class T>
    T pick(std::initializer_list<T> choices)
    {
        return *(choices.begin() + m_random() % choices.size());
    }
    void shuffle(Strings &lines) { std::ranges::shuffle(lines, m_random); }

private:
    std::vector<Condition> conditions()
    {
        const std::string text =
            pick({"", "", "", "@command glob git *", "@effect == file.delete", "amount > 0.5"});
        return text.empty() ? std::vector<Condition>() : std::vector{must(Condition::parse(text))};
    }

    Lookback lookback()
    {
        Lookback made{.onlySame = pick({false, false, true}),
                      .functions = pick<Strings>({{}, {}, {"Bash"}, {"trans*"}}),
                      .targetTags = pick<Strings>({{}, {}, {}, {"shell"}}),
                      .when = conditions(),
                      .statuses = pick<Strings>({{}, {}, {"ok"}, {"error"}}),
                      .per = pick({Per::Session, Per::Session, Per::Agent, Per::Project, Per::All})};
        made.within = pick({"3s", "10s", "1m", made.per == Per::Session ? "" : "1h"});
        if (pick({true, true, false})) {
            made.count = pick({1, 1, 2, 4, 18});
        } else {
            made.sum = "amount";
            made.over = parsed(pick({"0.3", "1", "4.5"}));
        }
        return made;
    }

    std::mt19937 m_random;
};

/// The times of the calls that a replay of adding the policies would block, each with its answer.
std::map<Timestamp, Action> blockedInReplay(Sandbox &box, const std::vector<Policy> &policies)
{
    ChangeSet adding;
    std::ranges::transform(policies, std::back_inserter(adding.policies), PolicyChange::adding);
    std::map<Timestamp, Action> blocked;
    for (const ReplayGroup &group : must(replayCalls(box.store(), {}, adding)).groups) {
        for (const EntryId id : group.calls)
            blocked[must(AuditSearch(box.store()).entry(id)).time] = Action(group.shift);
    }
    return blocked;
}

} // namespace

/// Random rules that look back, on random calls.
class SequencesTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void theGateAReplayAndTheReferenceAgree()
    {
        std::size_t blockedInAll = 0;
        for (unsigned seed = 1; seed <= 30; ++seed) {
            RandomSequences random(seed);
            const std::vector policies{random.policy(1), random.policy(2), random.policy(3)};
            const std::string rules =
                json::write(json::Array{toJson(policies[0]), toJson(policies[1]), toJson(policies[2])});
            CountingStore live(rules);
            LinearEvaluator reference(policies);
            std::map<Timestamp, Action> blocked;
            Strings history;
            for (int i = 0; i < 60; ++i) {
                const Call call = random.call();
                const Status status = random.pick({Status::Ok, Status::Error});
                live.time += random.pick({0s, 0s, 0s, 1s, 8s});
                const Action action = live.make(call, status).decision.action;
                QVERIFY2(reference.decide(call, Action::Allow, live.time).action == action,
                         qPrintable(asText("seed " + std::to_string(seed) + ", call " + std::to_string(i)
                                           + ' ' + json::write(toJson(call)) + rules)
                                        .simplified()));
                if (action == Action::Allow)
                    reference.remember({call, live.time, std::string(nameOf(status))});
                else
                    blocked[live.time] = action;
                history.push_back(json::write(json::Value(toJson(call))
                                                  .with("time", formatTimestamp(live.time))
                                                  .with("status", nameOf(status))));
            }
            random.shuffle(history);
            Sandbox imported;
            imported.importCalls(joined(history, "\n"));
            QVERIFY2(blockedInReplay(live.box, policies) == blocked, std::to_string(seed).c_str());
            QVERIFY2(blockedInReplay(imported, policies) == blocked, std::to_string(seed).c_str());
            blockedInAll += blocked.size();
        }
        QVERIFY(blockedInAll > 200 && blockedInAll < 1400);
    }

    /// One store records under the rules, and one had none yet.
    void aReplayHearsOfOutcomesWhenTheGateDid()
    {
        std::size_t blockedInAll = 0;
        for (unsigned seed = 101; seed <= 115; ++seed) {
            RandomSequences random(seed);
            const Policy policy{.name = "p",
                                .action = Action::Deny,
                                .after = Lookback{.statuses = {random.pick({"ok", "error", "running"})},
                                                  .per = Per::All,
                                                  .within = random.pick({"4s", "9s"}),
                                                  .count = random.pick({1, 2})}};
            CountingStore live(json::write(toJson(policy)));
            CountingStore unruled("[]");
            std::map<Timestamp, Action> blocked;
            std::deque<Call> running;
            for (int i = 0; i < 40; ++i) {
                const HookSource source{.time = live.time += 1s};
                Call call = random.call();
                call.callId = "toolu_0123456789x" + std::to_string(i);
                if (!running.empty() && random.pick({true, false})) {
                    const ToolReport report{.status = random.pick({Status::Ok, Status::Error}),
                                            .durationMs = 5};
                    must(live.gate.complete(running.front(), source, report));
                    must(unruled.gate.complete(running.front(), source, report));
                    running.pop_front();
                    continue;
                }
                QVERIFY(unruled.gate.admit(call, source).proceed);
                if (live.gate.admit(call, source).proceed)
                    running.push_back(call);
                else
                    blocked[live.time] = Action::Deny;
            }
            QVERIFY2(blockedInReplay(live.box, {policy}) == blocked, std::to_string(seed).c_str());
            QVERIFY2(blockedInReplay(unruled.box, {policy}) == blocked, std::to_string(seed).c_str());
            blockedInAll += blocked.size();
        }
        QVERIFY(blockedInAll > 50);
    }
};

TW_SUITE(SequencesTest);

} // namespace tw::test

#include "sequencestest.moc"
