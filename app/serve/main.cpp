// A program of its own, so that a hook, which starts for every call, need not load the network libraries.

#include "app/cli/serve.h"
#include "app/cli/terminal.h"
#include "core/base/unicode.h"
#include "core/platform/child.h"
#include "core/platform/system.h"
#include "core/service/service.h"

#include <QCoreApplication>
#include <QSocketNotifier>

namespace tw::cli {
namespace {

Result<service::Options> readOptions(const ServeOptions &given)
{
    const auto &[port, noAuth, host, certificate, key, timeout] = given;
    service::Options options{.noAuth = noAuth};
    TW_ASSIGN(const std::int64_t portNumber, parseCount(port, "--port", options.port));
    if (portNumber > 65'535)
        return invalidField("--port", "must be at most 65535");
    options.port = std::uint16_t(portNumber);
    if (host && host != "localhost" && !options.address.setAddress(toQString(*host)))
        return invalidField("--host", quote(*host) + " is not an IP address");
    TW_ASSIGN(const std::int64_t seconds,
              parseCount(timeout, "--timeout", options.targetTimeout.count() / 1000));
    if (seconds < 1 || seconds > 86'400)
        return invalidField("--timeout", "must be from 1 to 86,400 seconds");
    options.targetTimeout = std::chrono::seconds(seconds);
    if (key && !certificate)
        return invalid("--key needs --cert");
    if (certificate) {
        TW_ASSIGN(options.tls, http::loadCertificate(*certificate, key.value_or(*certificate)));
    }
    return options;
}

Result<int> serve(const Invocation &invocation, const ServeOptions &given)
{
    const FileDescriptor stopSignals = takeStopSignals();
    raiseDescriptorLimit();
    // GLib's event loop is slower, and nothing here needs it.
    qputenv("QT_NO_GLIB", "1");
    std::string program = "toolwarden";
    std::array<char *, 2> argv{program.data(), nullptr};
    int argc = 1;
    const QCoreApplication application(argc, argv.data());

    TW_ASSIGN(const service::Options options, readOptions(given));
    TW_ASSIGN(const auto running, service::Service::start(invocation.folder, options));
    const QSocketNotifier signalled(stopSignals.get(), QSocketNotifier::Read);
    QObject::connect(&signalled, &QSocketNotifier::activated, &application, &QCoreApplication::quit);
    QObject::connect(running.get(), &service::Service::stopRequested, &application, &QCoreApplication::quit);

    printLine("Listening on " + running->url());
    TW_TRY(flushOutput());
    if (options.noAuth)
        printWarning("there is no authentication: any program on this machine can change the rules");
    else
        printNote("The admin token is in " + invocation.folder.adminTokenFile());
    return QCoreApplication::exec();
}

} // namespace
} // namespace tw::cli

int main(int argc, char **argv)
{
    using namespace tw::cli;
    return runProgram(
        argc, argv, [](Command root) { addServeCommand(root, serve); },
        [](const Invocation &) -> tw::Result<int> {
            return tw::invalid("run `toolwarden serve`, which starts this program");
        });
}
