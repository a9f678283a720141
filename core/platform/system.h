#pragma once

#include "core/base/filesystem.h"

namespace tw {

const FileSystem &localFileSystem();
std::string homeFolder();
/// The one in the account's entry, whatever $HOME says.
std::string accountHomeFolder();
/// /etc, unless $TOOLWARDEN_ETC names another, as for building an image or a package.
std::string systemSettingsFolder();
/// ~/.config and ~/.local/share, unless the XDG variables move them.
std::string userConfigFolder();
std::string userDataFolder();
std::string workingFolder();
/// The account that runs this process.
std::string userName();
std::string hostName();
std::string pathOfThisProgram();
/// Empty if there is none of that name on the PATH.
std::string findProgram(const char *name);
/// Empty if it is not set.
std::string environmentVariable(const char *name);

/// Forks. It returns true in the child, which has no standard streams, and false in this process.
/// No database may be open, and no other thread running.
bool continueInBackground();

/// The usual 1,024 descriptors would run out before a server's own limits do.
void raiseDescriptorLimit();
/// Tells the other end of a socket that nothing more will be sent, which Qt has no call for.
void shutDownSending(int socket);

} // namespace tw
