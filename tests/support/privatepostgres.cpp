#include "tests/support/privatepostgres.h"

#include <QDir>

#include <unistd.h>

using namespace Qt::StringLiterals;

namespace tw::test {
namespace {

constexpr uid_t nobody = 65534;

/// Debian keeps the server's programs off the PATH.
QString postgresProgram(const QString &name)
{
    const QDir versions(u"/usr/lib/postgresql"_s);
    const QStringList found = versions.entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    return found.isEmpty() ? name : versions.filePath(found.last() + u"/bin/"_s + name);
}

} // namespace

PrivatePostgres::PrivatePostgres(QStringList settings)
    : m_settings(std::move(settings))
{
    if (geteuid() == 0 && chown(qPrintable(m_dir.path()), nobody, nobody) != 0)
        qFatal("cannot give PostgreSQL a folder");
    run(u"initdb"_s, {u"--no-sync"_s, u"--auth=trust"_s, u"--username=hub"_s, u"--encoding=UTF8"_s,
                      u"--locale=C.UTF-8"_s, u"data"_s});
    start();
}

PrivatePostgres::~PrivatePostgres()
{
    crash();
}

QByteArray PrivatePostgres::run(const QString &program, const QStringList &arguments) const
{
    QProcess process;
    process.setWorkingDirectory(m_dir.path());
    // PostgreSQL refuses to run as root.
    process.setChildProcessModifier([] {
        if (geteuid() == 0 && (setgid(nobody) != 0 || setuid(nobody) != 0))
            _exit(126);
    });
    process.start(postgresProgram(program), arguments);
    if (!process.waitForFinished(-1) || process.exitCode() != 0)
        qFatal("%s failed: %s", qPrintable(program), process.readAllStandardError().constData());
    return process.readAllStandardOutput().trimmed();
}

void PrivatePostgres::start()
{
    const QStringList options = QStringList{u"-h '' -k '%1'"_s.arg(m_dir.path())} + m_settings;
    run(u"pg_ctl"_s, {u"start"_s, u"--pgdata=data"_s, u"--log=log"_s, u"-o"_s, options.join(u" -c "_s)});
}

void PrivatePostgres::crash()
{
    run(u"pg_ctl"_s, {u"stop"_s, u"--pgdata=data"_s, u"--mode=immediate"_s});
}

std::string PrivatePostgres::urlOf(const std::string &database) const
{
    return "postgresql:///" + database + "?user=hub&host=" + m_dir.path().toStdString();
}

std::string PrivatePostgres::createDatabase()
{
    const std::string name = "hub" + std::to_string(++m_databases);
    query(urlOf("postgres"), "CREATE DATABASE " + name);
    return urlOf(name);
}

std::string PrivatePostgres::query(const std::string &url, const std::string &sql) const
{
    return run(u"psql"_s, {u"-XAtc"_s, QString::fromStdString(sql), QString::fromStdString(url)})
        .toStdString();
}

} // namespace tw::test
