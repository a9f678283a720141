#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/json/yaml.h"
#include "tests/support/testing.h"

namespace tw::test {

class JsonTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void keepsOrderAndTheSpellingOfNumbers()
    {
        const char *text = R"({"z":1.10,"a":[1e3,-0,123456789012345678901234567890,true,null],"s":"é\n"})";
        COMPARE_TEXT(json::write(parsed(text)), text);
        QCOMPARE(parsed("9007199254740993").integer(), 9007199254740993);
    }

    void numbersCompareExactlyUpTo64Bits()
    {
        const Strings ascending{"-1e999",
                                "-9223372036854775808",
                                "-9223372036854775807",
                                "-0.5",
                                "0",
                                "9007199254740992.0",
                                "9007199254740993",
                                "9223372036854775807",
                                "9223372036854775808",
                                "18446744073709551614",
                                "18446744073709551615",
                                "1e20",
                                "1e999"};
        for (std::size_t i = 0; i < ascending.size(); ++i) {
            for (std::size_t j = 0; j < ascending.size(); ++j)
                QVERIFY2(json::Number{ascending[i]}.compare({ascending[j]}) == (i <=> j),
                         (ascending[i] + ' ' + ascending[j]).c_str());
        }
        QCOMPARE(parsed("1e2").integer(), 100);
        QCOMPARE(parsed("9223372036854775808").integer(), std::nullopt);
    }

    void refusesWhatIsNotExactlyOneValue()
    {
        for (const char *text :
             {"",    "{",        "{} {}",    "1,2", "1],[2", "]",   "[1,]",      "{\"a\":1,}", "{\"a\" 1}",
              "01",  "1.",       "+1",       "tru", "nullx", "NaN", "'a'",       "\"a",        R"("\x")",
              "[1}", "{\"a\":}", "\"\xFF\"", "1,",  "[1 2]", "{}]", R"("a" "b")"})
            QVERIFY2(!json::parse(text), text);
        VERIFY_HAS(errorOf(json::parse("{\n\"a\": 1,\n\"b\": oops\n}")), "near line 3");
    }

    void duplicateKeysAreRefusedAtAnyDepthAndWidth()
    {
        VERIFY_HAS(errorOf(json::parse(R"({"x": [{"amount": 1, "\u0061mount": 2}]})")),
                   "duplicate key \"amount\"");
        std::string wide = "{";
        for (int i = 0; i < 100; ++i)
            wide += "\"k" + std::to_string(i) + "\": 0,";
        for (const char *key : {"k0", "k31", "k32", "k99"})
            VERIFY_HAS(errorOf(json::parse(wide + '"' + key + "\": 1}")), "duplicate key");
        COMPARE_TEXT(json::write(must(json::parseStored(R"({"a": 1, "a": 2})"))), R"({"a":2})");
    }

    void takesAByteOrderMarkAndLoneSurrogates()
    {
        COMPARE_TEXT(parsed("\xEF\xBB\xBF\"a\\ud83d b\\ude00 \\ud83d\\ude00 \\\\ud83d\"").text(),
                     "a\xEF\xBF\xBD b\xEF\xBF\xBD 😀 \\ud83d");
    }

    void depthIsLimitedByName()
    {
        const auto nested = [](std::size_t depth) {
            return std::string(depth, '[') + std::string(depth, ']');
        };
        QVERIFY(json::parse(nested(256)));
        VERIFY_HAS(errorOf(json::parse(nested(257))), "256 levels");
        VERIFY_HAS(errorOf(json::parse(nested(200'000))), "256 levels");
    }

    void outputHasNoRawControlCharacters()
    {
        const json::Value value("\x1b\x7f\xC2\x9B\xE2\x80\x8F\xF3\xA0\x80\x81\"\\");
        const std::string text = json::write(value);
        COMPARE_TEXT(text, R"("\u001b\u007f\u009b\u200f\udb40\udc01\"\\")");
        const std::string readable = json::unescaped(text);
        COMPARE_TEXT(readable, value.text());
    }

    void arraysSplitByteForByte()
    {
        const auto items = must(json::splitArray(R"( [ {"a" : "],\"" }, [1,[2]] ,3.0 ] )"));
        COMPARE_TEXT(joined(items, "|"), R"({"a" : "],\"" }|[1,[2]]|3.0)");
        QVERIFY(must(json::splitArray("[]")).empty());
    }

    void yamlScalarsAreTypedUnlessQuoted()
    {
        COMPARE_TEXT(json::write(must(json::parseYaml(
                         "base: &b {n: 10_000}\nx:\n  <<: *b\n  q: '10'\n  t: True\n  z: ~\n"))["x"]),
                     R"({"q":"10","t":true,"z":null,"n":10000})");
        VERIFY_HAS(errorOf(json::parseYaml("a: 1\na: 2\n")), "line 2: duplicate key");
        VERIFY_HAS(errorOf(json::parseYaml("a: &a [*a]\n")), "too deeply");
        std::string bomb = "a0: &a0 [x, x]\n";
        for (int i = 1; i < 40; ++i)
            bomb += QStringLiteral("a%1: &a%1 [*a%2, *a%2]\n").arg(i).arg(i - 1).toStdString();
        VERIFY_HAS(errorOf(json::parseYaml(bomb)), "repeat too much");
    }
};

TW_SUITE(JsonTest);

} // namespace tw::test

#include "jsontest.moc"
