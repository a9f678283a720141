#include "core/team/synctimer.h"

#include "core/agents/setup/ownprogram.h"
#include "core/base/sha256.h"
#include "core/platform/outputfile.h"
#include "core/platform/supervisedcommand.h"
#include "core/platform/system.h"

#include <QByteArray>

namespace tw::team {
namespace {

std::string execLineOf(const Strings &command)
{
    Strings words;
    for (const std::string &word : command) {
        QByteArray escaped = QByteArray::fromStdString(word);
        escaped.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n")
            .replace('%', "%%")
            .replace('$', "$$");
        words.push_back('"' + escaped.toStdString() + '"');
    }
    return joined(words, " ");
}

bool runsSystemctl(Strings command, const Strings &arguments)
{
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command.size() > arguments.size() && runSupervised(command, {}, {}).value_or(1) == 0;
}

} // namespace

SyncTimer SyncTimer::forStore(const StoreFolder &folder)
{
    Strings command = argumentsFor(folder);
    command.insert(command.end(), {"team", "sync", "--quiet"});
    const std::string config = userConfigFolder();
    SyncTimer timer;
    timer.m_units = {
        {config + "/systemd/user",
         "toolwarden-sync-" + toHex(Sha256().add(folder.path()).digest()).substr(0, 8), command,
         config == accountHomeFolder() + "/.config" ? Strings{"systemctl", "--user"} : Strings()}};
    return timer;
}

SyncTimer SyncTimer::forSystem()
{
    const std::string etc = systemSettingsFolder();
    const Strings command{programBeside(), "--system-settings", etc, "team", "sync", "--quiet"};
    Strings forBaseline = command;
    forBaseline.emplace_back("--system");
    SyncTimer timer;
    timer.m_units = {{etc + "/systemd/user", "toolwarden-sync", command},
                     {etc + "/systemd/system", "toolwarden-baseline", forBaseline,
                      etc == "/etc" ? Strings{"systemctl"} : Strings()}};
    return timer;
}

Result<bool> SyncTimer::install() const
{
    bool isRunning = false;
    for (const auto &[folder, name, command, systemctl] : m_units) {
        const std::string base = joined(Strings{folder, name}, "/");
        TW_TRY(
            writePublicFile(base + ".service",
                            "[Unit]\nDescription=Toolwarden's sync with its team\n\n[Service]\nType=oneshot\n"
                            "TimeoutStartSec=1h\nLogLevelMax=notice\nExecStart="
                                + execLineOf(command) + '\n'));
        TW_TRY(writePublicFile(
            base + ".timer", "[Unit]\nDescription=Toolwarden's sync with its team\n\n[Timer]\nOnActiveSec=5\n"
                             "AccuracySec=5\nOnUnitInactiveSec="
                                 + std::to_string(syncInterval.count())
                                 + "\n\n[Install]\nWantedBy=timers.target\n"));
        const std::string wanted = joined(Strings{folder, "timers.target.wants", name}, "/") + ".timer";
        makePublicFolder(folder + "/timers.target.wants");
        TW_TRY(removeFile(wanted));
        TW_TRY(createLink(wanted, base + ".timer"));
        isRunning = runsSystemctl(systemctl, {"daemon-reload"})
                    && runsSystemctl(systemctl, {"start", name + ".timer"});
    }
    return isRunning;
}

Result<> SyncTimer::remove() const
{
    for (const auto &[folder, name, command, systemctl] : m_units) {
        runsSystemctl(systemctl, {"stop", name + ".timer"});
        for (const std::string &file :
             {"timers.target.wants/" + name + ".timer", name + ".timer", name + ".service"})
            TW_TRY(removeFile(joined(Strings{folder, file}, "/")));
    }
    return {};
}

} // namespace tw::team
