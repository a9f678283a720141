#include "core/platform/outputfile.h"

#include "core/platform/file.h"

#include <QFileInfo>
#include <QSaveFile>

#include <filesystem>

#include <sys/stat.h>
#include <unistd.h>

namespace tw {

Result<OutputFile> OutputFile::open(const std::string &path)
{
    OutputFile output;
    output.m_name = path == "-" ? "standard output" : path;
    const QFileInfo target(QFile::decodeName(path.c_str()));
    bool opened = false;
    if (path == "-") {
        auto file = std::make_unique<QFile>();
        opened = file->open(STDOUT_FILENO, QIODevice::WriteOnly);
        output.m_file = std::move(file);
    } else if (target.exists() && !target.isFile()) {
        // A device or a pipe is written to, not replaced.
        output.m_file = std::make_unique<QFile>(target.filePath());
        opened = output.m_file->open(QIODevice::WriteOnly);
    } else {
        output.m_file = std::make_unique<QSaveFile>(target.filePath());
        opened = output.m_file->open(QIODevice::WriteOnly);
        if (opened && !target.exists())
            output.m_file->setPermissions(QFile::ReadOwner | QFile::WriteOwner);
    }
    TW_TRY(output.check(opened));
    return output;
}

Result<> OutputFile::write(std::string_view bytes)
{
    return check(m_file->write(bytes.data(), std::ssize(bytes)) == std::ssize(bytes));
}

Result<> OutputFile::commit()
{
    TW_TRY(check(m_file->flush()));
    auto *atomic = qobject_cast<QSaveFile *>(m_file.get());
    return check(!atomic || atomic->commit());
}

Result<> OutputFile::check(bool succeeded) const
{
    if (succeeded)
        return {};
    return fail(ErrorCode::Storage, "cannot write " + m_name + ": " + m_file->errorString().toStdString());
}

Result<> writeFile(const std::string &path, std::string_view bytes)
{
    TW_ASSIGN(OutputFile file, OutputFile::open(path));
    TW_TRY(file.write(bytes));
    return file.commit();
}

void makePublicFolder(const std::string &path)
{
    if (path.empty() || fileExists(path))
        return;
    makePublicFolder(std::filesystem::path(path).parent_path());
    if (::mkdir(path.c_str(), 0755) == 0)
        ::chmod(path.c_str(), 0755);
}

Result<> writePublicFile(const std::string &path, std::string_view bytes)
{
    makePublicFolder(std::filesystem::path(path).parent_path());
    TW_TRY(writeFile(path, bytes));
    return ::chmod(path.c_str(), 0644) == 0 ? Result<>() : systemFailure("cannot make " + path + " readable");
}

} // namespace tw
