#include "core/backend/backend.h"
#include "core/http/post.h"
#include "core/json/write.h"
#include "core/platform/outputfile.h"
#include "core/rules/agentedit.h"
#include "tests/bench/bench.h"
#include "tests/support/privatepostgres.h"

#include <QCoreApplication>
#include <QThread>

#include <filesystem>
#include <thread>

using namespace Qt::StringLiterals;

namespace tw::bench {
namespace {

std::unique_ptr<Backend> backendOn(const StoreFolder &folder)
{
    return must(openLocalBackend(folder, Actor::currentUser("bench")));
}

/// `toolwarden serve` on a free port of loopback.
class RunningHub {
public:
    explicit RunningHub(const StoreFolder &folder, const std::string &database = {})
    {
        QStringList arguments{u"--home"_s, QString::fromStdString(folder.path()), u"serve"_s, u"--port=0"_s};
        if (!database.empty())
            arguments << u"--database"_s << QString::fromStdString(database);
        m_process.start(QStringLiteral(TOOLWARDEN_PROGRAM), arguments);
        if (!m_process.waitForReadyRead())
            abortWith(invalid("the service did not start: " + m_process.readAllStandardError().toStdString())
                          .value());
        url = m_process.readLine().trimmed().split(' ').last().toStdString();
    }
    ~RunningHub()
    {
        m_process.terminate();
        m_process.waitForFinished(-1);
    }
    Q_DISABLE_COPY_MOVE(RunningHub)

    std::string url;

private:
    QProcess m_process;
};

/// Speaks the protocol as a laptop does, without a store of its own.
class SimulatedMachine {
public:
    SimulatedMachine(const std::string &hub, const team::Token &token, const std::string &name)
        : m_hub(must(team::parseHubAddress(hub)))
        , m_certificate(token.certificate)
        , m_home("/home/" + name)
    {
        post("join", token.key, bodyOf(team::JoinRequest{name, "user", hashOfKey(m_key)}));
    }

    /// Makes these records the next of its chain.
    void prepare(std::vector<ShippedRecord> records)
    {
        team::SyncRequest request{
            .report = {.home = m_home}, .time = now(), .sent = m_end.number, .hashAtSent = m_end.hash};
        for (ShippedRecord &record : records) {
            m_end = {m_end.number + 1, extendChain(m_end.hash, *record.digest)};
            record.number = m_end.number;
            record.hash = m_end.hash;
        }
        request.end = m_end;
        request.records = std::move(records);
        m_body = bodyOf(request);
    }

    void send()
    {
        const team::HubReply reply = post("sync", m_key, std::move(m_body));
        if (reply.sent != m_end.number || !reply.fault.empty())
            abortWith(invalid("the hub refused a batch: " + reply.refusal + reply.fault).value());
    }

private:
    static std::string bodyOf(const auto &request)
    {
        return json::write(json::encode(request).with("protocol", team::protocolVersion));
    }

    team::HubReply post(const std::string &route, const std::string &key, std::string body) const
    {
        team::Request request{m_hub, m_certificate, {{"X-API-Key", key}}, std::move(body)};
        request.address.path = "/api/v1/team/" + route;
        return must(json::decode<team::HubReply>(must(team::askHub(http::post, request))));
    }

    WebAddress m_hub;
    std::optional<Digest> m_certificate;
    std::string m_home;
    std::string m_key = makeKey();
    Checkpoint m_end;
    std::string m_body;
};

/// The rare term is in results, which a hub may not be sent, so it goes into the arguments of ten rows.
void plantRareTerm(ShippedRecord &record)
{
    Entry row = fromCells({}, std::move(*record.row));
    row.input = JsonText::of(valueOf(row.input).with("note", rareTerm));
    record.row = cellsOf(row);
}

/// Has every machine send its share of the corpus, in rounds. Returns the rows a second while they sent.
double feedHub(const StoreFolder &folder, const std::string &database, Store &corpus, Sharing sharing,
               std::int64_t rows, std::int64_t batchRows, int machineCount = 200)
{
    constexpr int senders = 4;
    const RunningHub hub(folder, database);
    const team::Token token =
        must(team::Token::parse(must(backendOn(folder)->hub().invite({.uses = machineCount}))));
    std::vector<SimulatedMachine> machines;
    machines.reserve(machineCount);
    for (int i = 0; i < machineCount; ++i)
        machines.emplace_back(hub.url, token, "machine-" + std::to_string(i));
    double sendingMs = 0;
    std::int64_t taken = 0;
    for (RecordNumber read = 0; read < rows;) {
        for (SimulatedMachine &machine : machines) {
            std::vector<ShippedRecord> records = must(Outbox(corpus).after(read, sharing, batchRows)).records;
            read += std::ssize(records);
            for (ShippedRecord &record : records) {
                if (record.row && ++taken % (rows / 10) == rows / 20 && sharing != Sharing::Everything)
                    plantRareTerm(record);
            }
            machine.prepare(std::move(records));
        }
        const auto start = Clock::now();
        std::atomic<int> next = 0;
        std::vector<std::unique_ptr<QThread>> threads;
        for (int i = 0; i < senders; ++i) {
            threads
                .emplace_back(QThread::create([&] {
                    for (int turn = next++; turn < machineCount; turn = next++)
                        machines[turn].send();
                }))
                ->start();
        }
        for (const auto &thread : threads)
            thread->wait();
        sendingMs += millisecondsSince(start);
    }
    return 1000 * double(taken) / sendingMs;
}

double copyRate(const test::PrivatePostgres &postgres, const std::string &database)
{
    postgres.query(database, "\\copy (SELECT * FROM entries LIMIT 50000) TO rows");
    postgres.query(database, "CREATE TABLE plain (LIKE entries)");
    const auto start = Clock::now();
    const std::string done = postgres.query(database, "\\copy plain FROM rows");
    return 1000 * double(parseInteger(done.substr(done.find(' ') + 1)).value_or(0))
           / millisecondsSince(start);
}

ProcessCost replayBeforePublishing(const StoreFolder &hub)
{
    return runProgram({TOOLWARDEN_PROGRAM, "--home", hub.path(), "team", "publish", "--dry-run"});
}

void benchIntake(const std::string &cache, Store &source, test::PrivatePostgres *postgres, Sharing sharing,
                 std::int64_t rows)
{
    const std::string database = postgres ? postgres->createDatabase() : "";
    const std::string name =
        (postgres ? "PostgreSQL, " : "SQLite, ") + grouped(rows) + " rows of " + std::string(nameOf(sharing));
    const StoreFolder folder = freshStore(cache + "/hub", policiesOfRecommendedPacks());
    must(backendOn(folder)->team().becomeHub(false));
    const double rate = feedHub(folder, database, source, sharing, rows, 250);
    report(name, QString::asprintf("%.0f rows/s (mark 5,000)", rate), rate >= 5000);
    if (postgres)
        report("  a plain COPY of 50,000 of them",
               QString::asprintf("%.0f rows/s", copyRate(*postgres, database)));
    const auto run = [&](const Strings &more) {
        Strings command{TOOLWARDEN_PROGRAM, "--home", folder.path(), "audit"};
        command.insert(command.end(), more.begin(), more.end());
        return runProgram(command).seconds;
    };
    const double indexing = run({"index"});
    const std::int64_t bytes =
        postgres ? parseInteger(
                       postgres->query(
                           database,
                           "SELECT pg_database_size(current_database()) - pg_total_relation_size('plain')"))
                       .value_or(0)
                 : std::int64_t(std::filesystem::file_size(folder.file("toolwarden.db"))
                                + std::filesystem::file_size(folder.searchIndex()));
    report("  the rest of the search index, and the size",
           QString::asprintf("%.0f s, %s", indexing, formatBytes(bytes).c_str()));
    if (sharing == Sharing::Everything)
        return;
    const double ms = medianMs(7, [&] { run({"search", rareTerm}); });
    const std::int64_t found = must(backendOn(folder)->trail().count(must(parseQuery(rareTerm))));
    report("  a rare term, with the process's start",
           QString::asprintf("%.0f ms for %d rows (mark 200)", ms, int(found)), ms < 200 && found > 0);
    report("  the replay before publishing the recommended packs",
           QString::asprintf("%.0f s", replayBeforePublishing(folder).seconds));
}

/// A machine that keeps up sends only a few rows at a time, each time on a new connection.
void benchSmallBatches(const std::string &cache, Store &source, test::PrivatePostgres *postgres, bool withTls)
{
    constexpr std::int64_t batchRows = 2;
    const StoreFolder folder = freshStore(cache + "/hub");
    must(backendOn(folder)->team().becomeHub(withTls));
    const double rate = feedHub(folder, postgres ? postgres->createDatabase() : "", source,
                                Sharing::Arguments, 4000, batchRows);
    report(std::string(postgres ? "PostgreSQL" : "SQLite") + ", batches of 2 rows over "
               + (withTls ? "HTTPS" : "HTTP"),
           QString::asprintf("%.0f requests/s", rate / batchRows));
}

void benchMember(const std::string &cache)
{
    const StoreFolder hubFolder = freshStore(cache + "/hub", policiesOfRecommendedPacks());
    const std::array stores{freshStore(cache + "/lone", policiesOfRecommendedPacks()),
                            freshStore(cache + "/joined")};
    const auto admin = backendOn(hubFolder);
    const auto member = backendOn(stores[1]);
    const auto publish = [&] { must(admin->hub().publish(must(admin->hub().plan({})))); };
    must(admin->team().becomeHub(false));
    publish();
    const RunningHub hub(hubFolder);
    must(member->team().join({hub.url, must(admin->hub().invite({})), "laptop"}, http::post));

    const std::vector<double> ms = medianHookMs(stores, cache, 201, [](int run) { return hookEvent(run); });
    const double ratio = ms[1] / ms[0];
    report("a hook, with the packs as its own rules or as a baseline",
           QString::asprintf("%.1f and %.1f ms   joined against lone: %.2f (mark 1.1)", ms[0], ms[1], ratio),
           ratio <= 1.1);

    const RunningHub service(stores[1]);
    const auto await = [&](const std::function<bool(const team::TeamStatus &)> &holds) {
        while (!holds(*must(member->team().status())))
            std::this_thread::sleep_for(Milliseconds(50));
    };
    await([](const team::TeamStatus &status) { return status.shipping.syncedAt.has_value(); });
    // That time is set before the rows are sent, and a sync that is still under way would take the baseline.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    const auto start = Clock::now();
    publish();
    await([](const team::TeamStatus &status) { return status.baseline == 2; });
    const double seconds = millisecondsSince(start) / 1000;
    report("a baseline published just after a sync",
           QString::asprintf("in force after %.0f s (mark 60)", seconds), seconds <= 60);
}

/// A replay compiles the rules for each user's home folder, so its memory grows with the machines.
void benchManyMachines(const std::string &cache, Store &source)
{
    const StoreFolder folder = freshStore(cache + "/hub", policiesOfRecommendedPacks());
    must(backendOn(folder)->team().becomeHub(false));
    feedHub(folder, "", source, Sharing::Arguments, 200'000, 20, 10'000);
    const ProcessCost replay = replayBeforePublishing(folder);
    report("the replay for 10,000 machines with 20 rows each",
           QString::asprintf("%.0f s, %.0f MB", replay.seconds, replay.peakMegabytes));
}

} // namespace

void benchTeam(const Corpus &corpus)
{
    std::string program = "toolwarden-bench";
    std::array<char *, 2> argv{program.data(), nullptr};
    int argc = 1;
    const QCoreApplication application(argc, argv.data());

    heading("A team: 200 simulated machines, four sending at a time, in batches of 250 rows");
    benchMember(corpus.folder);
    Store source = must(Store::open(corpus.indexedStore()));
    test::PrivatePostgres postgres(
        {u"shared_buffers=1GB"_s, u"max_wal_size=4GB"_s, u"default_toast_compression=lz4"_s});
    for (const bool withTls : {false, true}) {
        benchSmallBatches(corpus.folder, source, nullptr, withTls);
        benchSmallBatches(corpus.folder, source, &postgres, withTls);
    }
    for (const auto &[sharing, rows] :
         {std::pair(Sharing::Everything, corpus.rows / 20), std::pair(Sharing::Arguments, corpus.rows)}) {
        benchIntake(corpus.folder, source, nullptr, sharing, rows);
        benchIntake(corpus.folder, source, &postgres, sharing, rows);
    }
    benchManyMachines(corpus.folder, source);
    std::filesystem::remove_all(corpus.folder + "/hub");
}

} // namespace tw::bench
