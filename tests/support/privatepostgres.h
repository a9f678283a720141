#pragma once

#include <QProcess>
#include <QTemporaryDir>

namespace tw::test {

/// A PostgreSQL server in a temporary folder, which listens only on a socket in that folder.
class PrivatePostgres {
public:
    explicit PrivatePostgres(QStringList settings = {});
    ~PrivatePostgres();
    Q_DISABLE_COPY_MOVE(PrivatePostgres)

    /// Returns the address of a new, empty database.
    std::string createDatabase();
    /// What psql prints for it, without headings.
    std::string query(const std::string &url, const std::string &sql) const;

    /// Ends every process of the server at once, with nothing flushed.
    void crash();
    void start();

private:
    QByteArray run(const QString &program, const QStringList &arguments) const;
    std::string urlOf(const std::string &database) const;

    QTemporaryDir m_dir;
    const QStringList m_settings;
    int m_databases = 0;
};

} // namespace tw::test
