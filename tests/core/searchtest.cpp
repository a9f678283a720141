#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/store/search/candidates.h"
#include "core/store/search/indexer.h"
#include "core/store/trail/calllog.h"
#include "core/store/trail/verifier.h"
#include "tests/support/sandbox.h"

#include <rapidcheck.h>

#include <random>

namespace tw::test {
namespace {

const Strings vocabulary{"src/main.c", "Ünïcode", "ΣΟΦΟΣ",  "中文字",   "a\"b", "c:\\dir",
                         "tab\there",  "100%",    "needle", "needless", "x",    std::string("nul\0byte", 8)};
const Strings toolNames{"Bash", "Read", "Ärger", "bash_2"};
const Strings agentNames{"claude", "Codex"};

/// What a person would read in a row. The reference below works on this and on Qt's case folding alone.
struct PlainRow {
    EntryId id;
    int second;
    QString tool;
    QString agent;
    QString status;
    QStringList texts;
};

struct PlainTerm {
    std::string source;
    std::function<bool(const PlainRow &)> holds;
};

PlainTerm randomTerm()
{
    const auto equalsIgnoringCase = [](const QString &a, const std::string &b) {
        return a.compare(toQString(b), Qt::CaseInsensitive) == 0;
    };
    const int kind = *rc::gen::element(0, 0, 0, 0, 1, 2, 3, 4, 5);
    if (kind == 1) {
        const std::string tool = *rc::gen::element<std::string>("bash", "ÄRGER", "none");
        return {"tool:" + tool, [=](const PlainRow &row) { return equalsIgnoringCase(row.tool, tool); }};
    }
    if (kind == 2)
        return {"agent:codex", [=](const PlainRow &row) { return equalsIgnoringCase(row.agent, "codex"); }};
    if (kind == 3) {
        const std::string status = *rc::gen::element<std::string>("ok", "error", "no_result");
        return {"status:" + status,
                [=](const PlainRow &row) { return equalsIgnoringCase(row.status, status); }};
    }
    if (kind >= 4) {
        const int second = *rc::gen::element(-900'000, 100, 3000, 7000);
        const std::string time =
            formatTimestamp(*parseTimestamp("2026-03-01T00:00:00Z") + std::chrono::seconds(second));
        return {(kind == 4 ? "since:" : "until:") + time,
                [=](const PlainRow &row) { return kind == 4 ? row.second >= second : row.second <= second; }};
    }
    const QString word = toQString(*rc::gen::element<std::string>(
        *rc::gen::elementOf(vocabulary), *rc::gen::elementOf(vocabulary), "ancient", "rare-7", "needle src"));
    const QString part = word.mid(*rc::gen::element(0, 0, 1), *rc::gen::element(2, 4, 99, 99)).toUpper();
    const QString &text = part.isEmpty() ? word : part;
    return {phraseTerm(text.toStdString()), [=](const PlainRow &row) {
                return std::ranges::any_of(row.texts, [&](const QString &field) {
                    return field.contains(text, Qt::CaseInsensitive);
                });
            }};
}

} // namespace

class SearchTest : public Suite {
    Q_OBJECT

    /// Enough rows that a common term outgrows each shortcut, with ties in time and old rows arriving late.
    void addRows(int count, int firstSecond, const std::string &mark)
    {
        std::vector<ImportedCall> calls;
        for (int i = 0; i < count; ++i) {
            const auto pick = [&](const Strings &from) { return from[m_random() % from.size()]; };
            const std::string argument =
                pick(vocabulary) + ' ' + pick(vocabulary) + mark + (i % 500 == 0 ? " rare-7" : "");
            const int second = firstSecond + i / 2 * 2 + int(m_random() % 3);
            Entry entry{.time = *parseTimestamp("2026-03-01T00:00:00Z") + std::chrono::seconds(second),
                        .source = "import",
                        .function = pick(toolNames),
                        .callId = "call-" + std::to_string(m_rows.size()),
                        .input = JsonText::of(argument)};
            entry.caller = m_random() % 3 == 0 ? OptionalText() : pick(agentNames);
            m_rows.push_back({{},
                              second,
                              toQString(entry.function),
                              toQString(entry.caller.value_or("")),
                              QStringLiteral("no_result"),
                              {toQString(entry.function), toQString(argument)}});
            calls.push_back({std::move(entry)});
        }
        const RecordNumber before = must(AuditSearch(m_box.store()).lastRecord());
        for (int i = 0; i < count; ++i)
            m_rows[m_rows.size() - count + i].id = EntryId(before + 1 + i);
        merge(calls);
    }

    void completeRows(std::size_t step)
    {
        std::vector<ImportedCall> calls;
        for (std::size_t i = 0; i < m_rows.size(); i += step) {
            if (m_rows[i].status != u"no_result")
                continue;
            const bool failed = m_random() % 2 == 0;
            const std::string &text = vocabulary[m_random() % vocabulary.size()];
            calls.push_back({{.status = failed ? Status::Error : Status::Ok,
                              .callId = "call-" + std::to_string(i),
                              .result = failed ? std::nullopt : JsonText::of(text),
                              .error = failed ? OptionalText(text) : std::nullopt},
                             ImportedCall::Match::OutcomeOnly});
            m_rows[i].status = toQString(failed ? "error" : "ok");
            m_rows[i].texts.append(toQString(text));
        }
        merge(calls);
    }

    void merge(const std::vector<ImportedCall> &calls)
    {
        MergeCounts counts;
        must(CallLog(m_box.store()).merge(calls, counts));
    }

    std::vector<Position> page(const Query &query, const Range &range)
    {
        std::vector<Position> positions;
        must(AuditSearch(m_box.store()).eachMatch(query, range, [&](const Entry &entry) {
            positions.push_back({entry.time, entry.id});
            return Result<>();
        }));
        return positions;
    }

    /// Compares the count and the first two pages with the reference.
    void checkOneQuery()
    {
        std::string text;
        std::vector<const PlainRow *> expected;
        for (const PlainRow &row : m_rows)
            expected.push_back(&row);
        for (int clause = *rc::gen::element(1, 1, 2, 3); clause > 0; --clause) {
            std::vector<std::pair<bool, PlainTerm>> terms;
            for (int i = *rc::gen::element(1, 1, 1, 2); i > 0; --i) {
                const auto &[negated, term] =
                    terms.emplace_back(*rc::gen::element(false, false, false, true), randomTerm());
                text.append(terms.size() > 1 ? " OR " : " ")
                    .append(negated ? "NOT " : "")
                    .append(term.source);
            }
            std::erase_if(expected, [&](const PlainRow *row) {
                return std::ranges::none_of(
                    terms, [&](const auto &term) { return term.second.holds(*row) != term.first; });
            });
        }
        const Order order = *rc::gen::element(Order::NewestFirst, Order::NewestFirst, Order::OldestFirst);
        std::ranges::sort(expected, {}, [](const PlainRow *row) { return std::pair(row->second, row->id); });
        if (order == Order::NewestFirst)
            std::ranges::reverse(expected);

        RC_LOG() << text;
        const Query query = must(parseQuery(text));
        RC_ASSERT(must(AuditSearch(m_box.store()).count(query)) == std::ssize(expected));
        std::vector<Position> found = page(query, {25, std::nullopt, order});
        if (!found.empty())
            std::ranges::copy(page(query, {25, found.back(), order}), std::back_inserter(found));
        expected.resize(std::min<std::size_t>(expected.size(), 50));
        RC_ASSERT(std::ranges::equal(found, expected, {}, &Position::id, &PlainRow::id));
    }

    bool agreesWithReference(int queries)
    {
        rc::detail::TestParams parameters = rc::detail::configuration().testParams;
        parameters.maxSuccess = queries;
        parameters.seed += ++m_round;
        const auto result =
            rc::detail::checkTestable([this] { checkOneQuery(); }, rc::detail::TestMetadata(), parameters);
        rc::detail::printResultMessage(result, std::cerr);
        return result.is<rc::detail::SuccessResult>();
    }

    bool usesIndex()
    {
        return !must(Candidates::find(m_box.store(), must(parseQuery("needle")))).isEverything();
    }

    Sandbox m_box;
    std::vector<PlainRow> m_rows;
    std::mt19937 m_random{2026};
    int m_round = 0;

private Q_SLOTS:
    void withoutAnIndex()
    {
        addRows(6000, 0, "");
        addRows(2500, -1'000'000, " ancient");
        completeRows(3);
        QVERIFY(!usesIndex());
        QVERIFY(agreesWithReference(25));
    }

    void withACurrentIndex()
    {
        QVERIFY(must(Indexer(m_box.store()).update()) > 8500);
        QVERIFY(usesIndex());
        QCOMPARE(must(Candidates::find(m_box.store(), must(parseQuery("rare-7")))).few().value().size(), 17);
        QVERIFY(agreesWithReference(80));
    }

    void withAnIndexThatIsBehind()
    {
        addRows(300, -2'000'000, " ancient");
        completeRows(7);
        QVERIFY(usesIndex());
        QVERIFY(agreesWithReference(40));
        must(Indexer(m_box.store()).step());
        QVERIFY(agreesWithReference(25));
    }

    void withADamagedIndex()
    {
        const std::string sound = m_box.read("store/search-index.db");
        std::string flipped = sound;
        // One bit in the middle of each page but the first few, which SQLite alone would not notice.
        for (std::size_t at = 8 * 4096 + 2000; at < flipped.size(); at += 4096)
            flipped[at] ^= 1;
        for (const std::string &damaged : {flipped, sound.substr(0, sound.size() / 2),
                                           std::string("not a database at all"), std::string()}) {
            m_box.write("store/search-index.db", damaged);
            const Verification checked = must(verifyTrail(m_box.store()));
            QVERIFY(checked.isSound() && (checked.indexWasDamaged || damaged != flipped));
            QVERIFY(agreesWithReference(8));
            m_box.write("store/search-index.db", damaged);
            QVERIFY(must(Indexer(m_box.store()).update()) > 8500);
            QVERIFY(usesIndex() && !must(verifyTrail(m_box.store())).indexWasDamaged);
        }
    }

    void anotherStoresIndexIsNotTrusted()
    {
        Sandbox other;
        other.importCalls(callLine(0, "needle"));
        other.write("store/search-index.db", m_box.read("store/search-index.db"));
        QCOMPARE(other.search("needle").size(), 1);
        QCOMPARE(must(Indexer(other.store()).update()), 1);
    }

    void theTallyAddsUp()
    {
        Tally tally;
        must(AuditSearch(m_box.store()).tally(must(parseQuery("ancient")), tally, {}));
        const Overview overview = tally.overview();
        QCOMPARE(overview.total, 2800);
        std::int64_t inBars = 0;
        for (const Overview::StatusCounts &bar : overview.bars)
            inBars = std::accumulate(bar.begin(), bar.end(), inBars);
        QCOMPARE(inBars, 2800);
        QVERIFY(overview.bars.size() > 20 && overview.bars.size() <= 120);
        for (const auto &[field, values] : overview.facets) {
            for (const auto &[value, count] : values)
                QCOMPARE(must(AuditSearch(m_box.store())
                                  .count(must(parseQuery("ancient " + fieldTerm(field, value))))),
                         count);
        }
    }

    void aStopRequestEndsASearch()
    {
        Store store = must(Store::open(m_box.folder()));
        std::stop_source stop;
        store.setStopToken(stop.get_token());
        stop.request_stop();
        QCOMPARE(AuditSearch(store).count(must(parseQuery("zq"))).error().code, ErrorCode::Cancelled);
        store.setStopToken({});
        QCOMPARE(must(AuditSearch(store).count(must(parseQuery("zq")))), 0);
    }

    void aLongScanKeepsTheOrderOfTime()
    {
        // The first of these lie in order. The last fall among the oldest rows, far from them in the file.
        addRows(12'000, 10'000, "");
        addRows(300, -1'000'000, "");
        std::vector<PlainRow> expected;
        std::ranges::copy_if(m_rows, std::back_inserter(expected), [](const PlainRow &row) {
            return std::ranges::any_of(row.texts, [](const QString &text) { return text.contains(u'%'); });
        });
        std::ranges::sort(expected, {}, [](const PlainRow &row) { return std::pair(row.second, row.id); });
        for (const Order order : {Order::OldestFirst, Order::NewestFirst}) {
            const std::vector<Position> found = page(must(parseQuery("%")), {.order = order});
            QVERIFY(std::ranges::equal(found, expected, {}, &Position::id, &PlainRow::id));
            std::ranges::reverse(expected);
        }
    }
};

TW_SUITE(SearchTest);

} // namespace tw::test

#include "searchtest.moc"
