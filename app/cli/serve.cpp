#include "app/cli/serve.h"

namespace tw::cli {

void addServeCommand(Command root, ServeHandler handler)
{
    Command command =
        root.add("serve", "Run the HTTP service: the admin API, the gateway, /check and a team's hub",
                 "toolwarden serve --port 8080");
    const ServeOptions options{
        command.option("--port", "N", "Default: 8080; 0 takes any free port"),
        command.flag("--no-auth", "For trying things: need no token or key, and trust what callers say"),
        command.option("--host", "ADDRESS", "Default: 127.0.0.1; any but loopback needs --cert"),
        command.option("--cert", "FILE", "Use TLS, with this PEM certificate chain"),
        command.option("--key", "FILE", "The certificate's PEM key, if it is not in the same file"),
        command.option("--timeout", "SECONDS",
                       "How long a gateway call's target has to answer (default: 60)"),
        command.option("--database", "URL", "For a hub: keep its machines and trail in PostgreSQL")};
    command.handle([options, handler](const Invocation &invocation) { return handler(invocation, options); });
}

} // namespace tw::cli
