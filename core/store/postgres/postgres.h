#pragma once

#include "core/store/sql/sql.h"

#include <stop_token>

namespace tw {

/// One Qt Sql connection to a hub's PostgreSQL database. It connects when first needed and again after a
/// failure, and brings the schema up to date when it does.
class Postgres final : public Sql {
public:
    /// It keeps a reference to the token, whose owner may replace it.
    Postgres(std::string url, const std::stop_token &stop);
    ~Postgres() override;
    Q_DISABLE_COPY_MOVE(Postgres)

    /// Rows arrive one at a time, so `visit` must not run other statements.
    Result<> each(std::string_view sql, const SqlValues &values,
                  const std::function<Result<>(const SqlRow &)> &visit) override;
    Result<> write(const std::function<Result<>()> &work) override;
    Result<> read(const std::function<Result<>()> &work) override;
    std::string ownAdminEntries() const override
    {
        return "entries WHERE kind = 'admin' AND machine IS NULL AND source <> 'import'";
    }

    bool isInTransaction() const { return m_isInTransaction; }

private:
    Result<> connect();
    Result<> migrate();
    Result<> transact(std::string_view begin, const std::function<Result<>()> &work);

    const std::string m_url;
    const std::stop_token &m_stop;
    const QString m_name;
    bool m_isConnected = false;
    bool m_isInTransaction = false;
};

/// Each step is one script. A released step never changes.
std::span<const std::string_view> postgresMigrations();

} // namespace tw
