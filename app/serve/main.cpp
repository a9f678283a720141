// The same commands with the network libraries, which a hook, starting for every call, should not have to
// load.

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/unicode.h"
#include "core/http/post.h"
#include "core/platform/child.h"
#include "core/platform/system.h"
#include "core/service/service.h"

#include <QCoreApplication>
#include <QSocketNotifier>

namespace tw::cli {
namespace {

Result<service::Options> readOptions(const ServeOptions &given, const StoreFolder &folder)
{
    const auto &[port, noAuth, host, certificate, key, timeout, database] = given;
    service::Options options{.noAuth = noAuth, .database = database.value_or("")};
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
    if (certificate || fileExists(folder.hubCertificate())) {
        const std::string chain = certificate.value_or(folder.hubCertificate());
        TW_ASSIGN(options.tls, http::loadCertificate(chain, key.value_or(chain)));
    }
    return options;
}

Result<int> serve(const Invocation &invocation, const ServeOptions &given)
{
    const FileDescriptor stopSignals = takeStopSignals();
    raiseDescriptorLimit();

    TW_ASSIGN(const service::Options options, readOptions(given, invocation.folder));
    TW_ASSIGN(const auto running, service::Service::start(invocation.folder, options));
    const QSocketNotifier signalled(stopSignals.get(), QSocketNotifier::Read);
    QObject::connect(&signalled, &QSocketNotifier::activated, qApp, &QCoreApplication::quit);
    QObject::connect(running.get(), &service::Service::stopRequested, qApp, &QCoreApplication::quit);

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
    // GLib's event loop is slower, and nothing here needs it.
    qputenv("QT_NO_GLIB", "1");
    // Qt would take its own options out of the arguments, so it is shown none.
    int programOnly = 1;
    const QCoreApplication application(programOnly, argv);
    return runProgram(
        argc, argv, [](Command root) { addAllCommands(root, serve); },
        [](const Invocation &) -> tw::Result<int> {
            return tw::invalid("run `toolwarden serve`, which starts this program");
        },
        tw::http::post);
}
