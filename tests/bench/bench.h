#pragma once

#include "core/platform/clock.h"
#include "core/policy/policy.h"
#include "core/store/store.h"

#include <QString>

namespace tw::bench {

using Clock = std::chrono::steady_clock;

inline double millisecondsSince(Clock::time_point start)
{
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double medianOf(std::vector<double> values);
/// The median time of `runs` runs, in milliseconds.
double medianMs(int runs, const std::function<void()> &work);

void heading(const std::string &text);
/// Prints a figure. With `met`, it is a mark, and a miss fails the run.
void report(const std::string &what, const QString &figures, std::optional<bool> met = std::nullopt);
bool allMarksMet();

[[noreturn]] void abortWith(const Error &error);

template<class T>
T must(Result<T> result)
{
    if (!result)
        abortWith(result.error());
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

struct ProcessCost {
    double seconds;
    double peakMegabytes;
};

/// Runs a program to its end with its output thrown away. Exit status 2 or more aborts.
ProcessCost runProgram(const Strings &command, const std::string &inputFile = "/dev/null");

/// Generated calls as JSON Lines, and a store that holds them. Both are kept between runs.
struct Corpus {
    std::string folder;
    std::int64_t rows;

    std::string jsonLines() const;
    /// A folder with a Claude Code transcript for each session.
    std::string transcripts() const;
    StoreFolder indexedStore() const;
    /// For a benchmark that writes, so that the others find the store as it was made.
    StoreFolder copyOfStore() const;
};

/// Spread over a grid of tag pairs; every tenth has a prefix wildcard, every fourth a constraint.
std::vector<Policy> makePolicies(int count);

std::vector<Policy> policiesOfRecommendedPacks();

/// For anyone, on commands and paths: globs, regular expressions and path patterns in equal parts.
std::vector<Policy> makeConditionPolicies(int count);

/// The templates over and over, and one that counts every call.
std::vector<Policy> makeLookbackPolicies(int count);

/// An empty store in place of any that is there, with these policies.
StoreFolder freshStore(const std::string &path, const std::vector<Policy> &policies = {});

/// Claude Code's event before a shell call, under an id made from the number.
std::string hookEvent(std::int64_t serial,
                      const std::string &command = "git status && git diff src/cart 2>&1 | tail -20");
/// For each store, from process start to exit. They take turns, so that the machine's load falls on all
/// alike.
std::vector<double> medianHookMs(std::span<const StoreFolder> stores, const std::string &cache, int runs,
                                 const std::function<std::string(int run)> &eventOf);
std::string callIdOf(std::int64_t serial);

/// In ten rows of a corpus of any size.
constexpr const char *rareTerm = "quetzalcoatl";

void benchEngine();
void benchEdits(const std::string &cache);
void benchPacks(const std::string &cache);
void benchService(const std::string &cache);
void benchServiceWithLookbacks(const std::string &cache);
void benchLookbacks(const std::string &cache);
void benchHookStart(const std::string &cache);
void benchAgents(const std::string &cache);
/// An MCP server that answers each call at once.
void answerMcpCalls();
void benchImport(const std::string &cache);
void benchHistories(const std::string &cache);
void benchContention(const std::string &cache);
void benchTeam(const Corpus &corpus);
void benchMemory(const std::string &cache);
/// Kills processes that are recording, and looks for every call that they had answered.
void runCrashTest(const std::string &cache, std::int64_t kills);
void benchSearch(const std::string &cache, bool tenMillion);
void benchReplay(const Corpus &corpus);
void benchLint(const Corpus &corpus);
void benchSessions(const std::string &cache);
void measureSessionsPage(const StoreFolder &folder);
void benchWindow(const Corpus &corpus);

/// Writes 1,000 calls a second for as long as the window is measured.
void feedCalls(const StoreFolder &folder);
void measureWindow(const StoreFolder &folder, Timestamp processStart);

} // namespace tw::bench
