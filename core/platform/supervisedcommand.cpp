#include "core/platform/supervisedcommand.h"

#include "core/base/unicode.h"
#include "core/platform/child.h"

#include <QProcess>
#include <QStringDecoder>

#include <unistd.h>

#include <csignal>

namespace tw {

Result<int> runSupervised(const Strings &command, const std::string &folder, const Supervision &supervision)
{
    QStringList words;
    std::ranges::transform(command, std::back_inserter(words), toQString);
    QProcess process;
    process.setWorkingDirectory(toQString(folder));
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardInputFile(QProcess::nullDevice());
    process.setChildProcessModifier([] {
        ::setsid();
        endWithParent();
    });
    process.start(words.front(), words.mid(1));
    if (!process.waitForStarted())
        return fail(ErrorCode::NotFound,
                    "cannot run " + command.front() + ": " + process.errorString().toStdString());
    const auto group = pid_t(process.processId());

    QStringDecoder decoder(QStringDecoder::Utf8);
    const auto passOn = [&] { supervision.output(QString(decoder(process.readAll())).toStdString()); };
    for (; process.state() == QProcess::Running && !supervision.shouldStop(); passOn())
        process.waitForReadyRead(50);
    if (process.state() != QProcess::Running)
        return process.exitCode() + (process.exitStatus() == QProcess::CrashExit ? 128 : 0);

    ::kill(-group, SIGTERM);
    process.waitForFinished(2000);
    ::kill(-group, SIGKILL);
    process.waitForFinished();
    passOn();
    return cancelled();
}

std::optional<CommandAnswer> runWithInput(const std::string &line, const std::string &input,
                                          Milliseconds timeout)
{
    QProcess process;
    process.start(QStringLiteral("/bin/sh"), {QStringLiteral("-c"), toQString(line)});
    process.write(input.data(), std::ssize(input));
    process.closeWriteChannel();
    if (!process.waitForFinished(int(timeout.count())))
        return std::nullopt;
    return CommandAnswer{process.exitCode(), process.readAllStandardOutput().toStdString(),
                         process.readAllStandardError().toStdString()};
}

} // namespace tw
