#pragma once

#include "core/base/result.h"

#include <QFileDevice>

#include <memory>

namespace tw {

/// A file that takes its place only on commit(). A new one is for its owner alone.
/// The path "-" is standard output.
class OutputFile {
public:
    static Result<OutputFile> open(const std::string &path);

    Result<> write(std::string_view bytes);
    Result<> commit();

private:
    Result<> check(bool succeeded) const;

    std::string m_name;
    std::unique_ptr<QFileDevice> m_file;
};

Result<> writeFile(const std::string &path, std::string_view bytes);

// Whatever the umask, every user can read what these make, and the folders on the way.
void makePublicFolder(const std::string &path);
Result<> writePublicFile(const std::string &path, std::string_view bytes);

} // namespace tw
