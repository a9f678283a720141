#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace tw {

/// Sees to it that the process prints exactly one answer and exits with 0, whatever signal it gets.
/// Agents run the tool when a hook dies without one.
class SignalReply {
public:
    /// What a signal will print from now on, and then do. `afterwards` must be safe in a signal handler.
    static void prepare(std::string answer, std::function<void()> afterwards = {});
    static void sendAfter(std::chrono::seconds delay);
    /// Prints the proper answer. A signal then prints nothing more.
    static void send(const std::string &answer);
};

} // namespace tw
