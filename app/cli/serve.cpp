#include "app/cli/serve.h"

#include "core/agents/setup/ownprogram.h"
#include "core/platform/child.h"

namespace tw::cli {

Result<int> handOverToService(const Invocation &invocation, const ServeOptions &given)
{
    Strings words{programBeside("toolwarden-serve"), "--home", invocation.folder.path(), "serve"};
    if (given.noAuth)
        words.emplace_back("--no-auth");
    for (const auto &[name, value] : {std::pair("--port", given.port), std::pair("--host", given.host),
                                      std::pair("--cert", given.certificate), std::pair("--key", given.key),
                                      std::pair("--timeout", given.timeout)}) {
        if (value)
            words.insert(words.end(), {name, *value});
    }
    return fail(replaceProcessWith(words));
}

void addServeCommand(Command root, ServeHandler handler)
{
    Command command = root.add("serve", "Run the HTTP service: the admin API, the gateway and /check",
                               "toolwarden serve --port 8080");
    const ServeOptions options{
        command.option("--port", "N", "Default: 8080; 0 takes any free port"),
        command.flag("--no-auth", "For trying things: need no token or key, and trust what callers say"),
        command.option("--host", "ADDRESS", "Default: 127.0.0.1; any but loopback needs --cert"),
        command.option("--cert", "FILE", "Use TLS, with this PEM certificate chain"),
        command.option("--key", "FILE", "The certificate's PEM key, if it is not in the same file"),
        command.option("--timeout", "SECONDS",
                       "How long a gateway call's target has to answer (default: 60)")};
    command.handle([options, handler](const Invocation &invocation) { return handler(invocation, options); });
}

} // namespace tw::cli
