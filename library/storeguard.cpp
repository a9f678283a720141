#include <toolwarden/storeguard.h>

#include "core/base/channel.h"
#include "core/base/unicode.h"
#include "core/gate/gate.h"
#include "core/json/parse.h"
#include "core/platform/clock.h"

#include <charconv>
#include <cstdio>
#include <future>
#include <thread>

namespace toolwarden {

/// A Qt Sql connection belongs to the thread that opened it, so the gate gets a thread of its own.
class GateThread {
public:
    explicit GateThread(const tw::StoreFolder &folder)
        : m_thread([this, folder] {
            tw::Gate gate(folder);
            while (auto job = m_jobs.pop())
                (*job)(gate);
        })
    {
    }
    ~GateThread() { m_jobs.close(); }
    Q_DISABLE_COPY_MOVE(GateThread)

    void runAndWait(std::function<void(tw::Gate &)> work)
    {
        std::packaged_task<void(tw::Gate &)> job(std::move(work));
        std::future<void> done = job.get_future();
        m_jobs.push(std::move(job));
        done.get();
    }

private:
    tw::Channel<std::packaged_task<void(tw::Gate &)>> m_jobs{64};
    std::jthread m_thread;
};

namespace {

void warn(const tw::Error &problem)
{
    std::fprintf(stderr, "toolwarden: warning: %s\n", tw::visible(problem.message).c_str());
}

} // namespace

struct StoreGuard::State {
    std::shared_ptr<GateThread> thread;
    tw::Call origin;

    void finish(const Ticket &ticket, tw::Outcome outcome, const tw::json::Value &result) const
    {
        if (ticket.entry == 0)
            return;
        outcome.durationMs =
            std::chrono::duration_cast<tw::Milliseconds>(std::chrono::steady_clock::now() - ticket.start)
                .count();
        thread->runAndWait([&](tw::Gate &gate) {
            gate.scrubber().setResult(outcome, result);
            if (const tw::Result<> recorded = gate.finish(tw::EntryId(ticket.entry), std::move(outcome));
                !recorded)
                warn(recorded.error());
        });
    }
};

StoreGuard::StoreGuard(const std::string &agent, const std::string &home)
    : m_state(std::make_shared<const State>(
        State{std::make_shared<GateThread>(tw::StoreFolder::locate(home)), {.caller = agent}}))
{
}

StoreGuard StoreGuard::withCallerTags(const std::vector<std::string> &tags) const
{
    auto state = std::make_shared<State>(*m_state);
    state->origin.callerTags = tags;
    return StoreGuard(std::move(state));
}

StoreGuard StoreGuard::withTarget(const std::string &target, const std::vector<std::string> &tags) const
{
    auto state = std::make_shared<State>(*m_state);
    state->origin.target = target;
    state->origin.targetTags = tags;
    return StoreGuard(std::move(state));
}

StoreGuard StoreGuard::withSession(const std::string &session) const
{
    auto state = std::make_shared<State>(*m_state);
    state->origin.session = session;
    return StoreGuard(std::move(state));
}

std::string StoreGuard::describeReal(double number)
{
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), number).ptr};
}

StoreGuard::Ticket StoreGuard::admit(std::string_view name, std::string_view argumentsJson) const
{
    tw::Call call = m_state->origin;
    call.function = name;
    std::optional<tw::Error> flaw;
    if (tw::trimmed(name).empty()) {
        call.function = tw::unnamedFunction;
        flaw = tw::invalid("the tool call has no readable name").value();
    }
    if (!tw::trimmed(argumentsJson).empty()) {
        auto input = argumentsJson.size() > tw::maxCallBytes ? tw::fail(tw::callTooLarge())
                                                             : tw::json::parse(argumentsJson);
        if (!input)
            flaw = input.error().within("the arguments cannot be read");
        call.input = input ? std::move(*input) : tw::json::Value(argumentsJson);
    }

    tw::Admission admission;
    const tw::LibrarySource source;
    m_state->thread->runAndWait([&](tw::Gate &gate) { admission = gate.admit(call, source, flaw); });
    // This thread does the waiting, so that the gate's stays free for other calls.
    while (admission.deadline) {
        std::this_thread::sleep_for(tw::Gate::answerPollInterval);
        m_state->thread->runAndWait([&](tw::Gate &gate) { gate.settle(admission, source); });
    }
    if (!admission.proceed)
        throw ToolNotAllowedError(std::string(name), tw::describeRefusal(admission.decision));
    if (admission.problem)
        warn(*admission.problem);
    return {tw::number(admission.entry.value_or(tw::EntryId())), std::chrono::steady_clock::now()};
}

void StoreGuard::succeed(const Ticket &ticket, const std::optional<std::string> &result, bool isJson) const
{
    m_state->finish(ticket, {},
                    isJson ? tw::json::parse(*result).value_or(*result) : tw::json::Value(result));
}

void StoreGuard::fail(const Ticket &ticket, const char *error) const
{
    m_state->finish(ticket, {.status = tw::Status::Error, .error = error}, {});
}

} // namespace toolwarden
