#include "core/gate/gate.h"
#include "core/json/write.h"

#include <iostream>

/// toolwarden-test-writer HOME NAME COUNT: makes calls through the gate, and prints each once it is answered.
int main(int argc, char **argv)
{
    using namespace tw;
    const Strings words(argv, argv + argc);
    Gate gate{StoreFolder(words.at(1))};
    for (std::int64_t i = parseInteger(words.at(3)).value_or(0); i > 0; --i) {
        const Call call{
            .function = "work", .input = json::Object{{"n", i}, {"pid", ::getpid()}}, .caller = words.at(2)};
        const Admission admission = gate.admit(call, ExecSource());
        if (admission.entry)
            std::cout << json::write(json::Object{{"id", number(*admission.entry)}, {"input", call.input}})
                             + '\n'
                      << std::flush;
        const Result<> finished =
            admission.entry ? gate.finish(*admission.entry, {}) : fail(*admission.problem);
        if (!finished) {
            std::cerr << finished.error().message << '\n';
            return 1;
        }
    }
    return 0;
}
