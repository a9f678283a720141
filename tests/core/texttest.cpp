#include "core/base/unicode.h"
#include "core/json/parse.h"
#include "core/platform/textreader.h"
#include "core/store/search/textmatch.h"
#include "tests/support/linearevaluator.h"
#include "tests/support/sandbox.h"

#include <QStringEncoder>

#include <rapidcheck.h>

namespace tw::test {

class TextTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void controlCharactersAreSpeltOut()
    {
        COMPARE_TEXT(visible("a\x1b[2Jb\r\n\xC2\x9B\xE2\x80\x8F\xFF"),
                     "a\\x1b[2Jb\\r\\n\\u009b\\u200f\xEF\xBF\xBD");
        COMPARE_TEXT(visible("one\r\n\ttwo\rx", LineBreaks::Keep), "one\n\ttwo\\rx");
        COMPARE_TEXT(visible("naïve 中文"), "naïve 中文");
    }

    void cuttingNeverSplitsACharacter()
    {
        COMPARE_TEXT(firstBytes("aé中", 4), "aé");
        COMPARE_TEXT(lastBytes("aé中", 4), "中");
        COMPARE_TEXT(trimmed("\xC2\xA0 é\t\xE3\x80\x80"), "é");
    }

    void fastSearchAgreesWithQt()
    {
        const auto pieces = rc::gen::container<Strings>(rc::gen::element<std::string>(
            "a", "B", "ab", "É", "é", "Σ", "ς", "K", "ẞ", "@[`{", "AAAAAAAAAAAAAAAAA"));
        QVERIFY(rc::check([&] {
            const std::string text = joined(*pieces, "");
            const std::string needle = foldCase(joined(*rc::gen::resize(3, pieces), ""));
            const std::string folded = foldCase(text);
            RC_ASSERT(folded == toQString(text).toCaseFolded().toStdString());
            RC_ASSERT(findIgnoringAsciiCase(folded, needle) == folded.find(needle));
            RC_ASSERT(findIgnoringAsciiCase(text, "ab")
                      == toQString(text).toUtf8().toLower().toStdString().find("ab"));
        }));
    }

    void loweringGoesOnPastAscii() { COMPARE_TEXT(lowered("@AZ[ ÉΣ-Ok"), "@az[ éσ-ok"); }

    void wildcardsAgreeWithBacktracking()
    {
        QVERIFY(rc::check([] {
            for (int i = 0; i < 20; ++i) {
                const auto pattern =
                    *rc::gen::resize(6, rc::gen::container<std::string>(rc::gen::element('a', 'b', '*')));
                const auto text =
                    *rc::gen::resize(6, rc::gen::container<std::string>(rc::gen::element('a', 'b')));
                RC_ASSERT(matchesWildcard(pattern, text) == fitsByBacktracking(pattern, text));
            }
        }));
    }

    void timesAreReadInTheirUsualForms()
    {
        for (const char *text : {"2026-03-01T09:30:00Z", "2026-03-01 10:30:00+01:00", "2026-03-01t04:00-0530",
                                 "2026-03-01T09:30:00.000400z", " 2026-03-01 09:30:00 UTC"})
            COMPARE_TEXT(formatTimestamp(parseTimestamp(text).value_or(Timestamp())),
                         "2026-03-01T09:30:00.000Z");
        for (const char *text : {"2026-02-30T00:00:00Z", "2026-03-01T24:00:00Z", "2026-03-01T09:30:00",
                                 "01/02/2026", "2026-03-01T09:30:00Zx", ""})
            QVERIFY2(!parseTimestamp(text), text);
        COMPARE_TEXT(formatTimestamp(*parseTimestamp("2026-03-01", Zone::Local)), "2026-02-28T18:30:00.000Z");
        COMPARE_TEXT(formatClockTime(*parseTimestamp("2026-03-01T00:00:00Z"), Zone::Local),
                     "2026-03-01 05:30:00");
    }

    void linesReadTheSameHoweverTheyWereSaved()
    {
        const QString text =
            QStringLiteral("{é}\r\n\r\n") + QString(70'000, u'中') + QStringLiteral("\rlast");
        for (const auto encoding :
             {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            for (const auto flag : {QStringConverter::Flag::Default, QStringConverter::Flag::WriteBom}) {
                const Sandbox box;
                const QByteArray bytes = QStringEncoder(encoding, flag).encode(text);
                TextReader reader = must(TextReader::open(box.write("text", bytes.toStdString())));
                if (encoding != QStringConverter::Utf8 && flag == QStringConverter::Flag::Default) {
                    VERIFY_HAS(errorOf(json::parse(must(reader.readLine(1 << 20))->text)), "byte order mark");
                    continue;
                }
                Strings lines;
                while (const auto line = must(reader.readLine(1 << 20)))
                    lines.emplace_back(line->text);
                QVERIFY(lines == (Strings{"{é}", "", QString(70'000, u'中').toStdString(), "last"}));
            }
        }
    }

    void anOverlongLineIsPassedOver()
    {
        const Sandbox box;
        TextReader reader = must(TextReader::open(box.write("text", std::string(200'000, 'x') + "\nnext\n")));
        QVERIFY(must(reader.readLine(100))->tooLong);
        COMPARE_TEXT(must(reader.readLine(100))->text, "next");
        QCOMPARE(reader.lineNumber(), 2);
        QVERIFY(!must(reader.readLine(100)));
    }
};

TW_SUITE(TextTest);

} // namespace tw::test

#include "texttest.moc"
