#include "core/audit/scrubber.h"
#include "core/json/write.h"
#include "tests/support/testing.h"

#include <rapidcheck.h>

namespace tw::test {
namespace {

/// Also checks that a second pass changes nothing, which export and import rely on.
std::string redacted(std::string text, const Settings &settings = {})
{
    const Scrubber scrubber(settings);
    scrubber.scrub(text);
    std::string again = text;
    scrubber.scrub(again);
    return again == text ? text : "unstable: " + again;
}

std::string redactedJson(const std::string &text)
{
    return Scrubber(Settings()).json(parsed(text))->text;
}

} // namespace

class ScrubberTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void secretsGoByKeyAtAnyDepthAndInAnyCase()
    {
        COMPARE_TEXT(
            redactedJson(
                R"({"a": [{"ApiKey": "k", "AUTHORIZATION": {"x": 1}, "db_password": 1234, "X-Auth-Token": "t"}], "max_tokens": 9, "next_page_token": "n", "secret": false, "author": "me", "PWD": "/x"})"),
            R"({"a":[{"ApiKey":"[REDACTED]","AUTHORIZATION":"[REDACTED]","db_password":"[REDACTED]","X-Auth-Token":"[REDACTED]"}],"max_tokens":9,"next_page_token":"n","secret":false,"author":"me","PWD":"/x"})");
        COMPARE_TEXT(redactedJson(R"({"Name": "API_KEY", "Value": "v"})"),
                     R"({"Name":"API_KEY","Value":"[REDACTED]"})");
        COMPARE_TEXT(redactedJson(R"([["Authorization", "x"]])"), R"([["Authorization","[REDACTED]"]])");
        COMPARE_TEXT(redactedJson(R"(["curl", "-u", "me:pw", "--token", "t", "url"])"),
                     R"(["curl","-u","me:[REDACTED]","--token","[REDACTED]","url"])");
    }

    void aCommandKeepsAllButItsSecrets()
    {
        for (const char *line :
             {R"(grep -n \"token:\" notes && rm -r out)", "grep password: notes; rm -r out"}) {
            for (const std::string &input : {R"({"command":")" + std::string(line) + "\"}",
                                             R"({"command":["sh","-c",")" + std::string(line) + "\"]}"})
                COMPARE_TEXT(redactedJson(input), input);
        }
        COMPARE_TEXT(
            redactedJson(
                R"({"cmd": ["sh", "-c", "API_TOKEN=abc123;rm -r out", "--password=abc123", "--token", 123456]})"),
            R"({"cmd":["sh","-c","API_TOKEN=[REDACTED];rm -r out","--password=[REDACTED]","--token","[REDACTED]"]})");
    }

    void secretsGoByShape()
    {
        // Built from pieces, so that no scanner takes this file for a leak.
        const std::string filler(36, 'A');
        const std::vector<std::pair<std::string, std::string>> cases{
            {"curl -H 'Authorization: Bearer abc.def-123' x", "curl -H 'Authorization: Bearer [REDACTED]' x"},
            {"authorization: Basic dXNlcjpwdw==", "authorization: Basic [REDACTED]"},
            {"use ghp_" + filler + " now", "use [REDACTED] now"},
            {"sk-ant-" + filler, "[REDACTED]"},
            {"id AKIA" + filler.substr(0, 16) + '.', "id [REDACTED]."},
            {"postgres://app:p@ss:1@db/x", "postgres://app:[REDACTED]@db/x"},
            {"GITHUB_TOKEN=abc make", "GITHUB_TOKEN=[REDACTED] make"},
            {"export DB_PASSWORD='two words' && go", "export DB_PASSWORD='[REDACTED]' && go"},
            {"export KEY=1 MY_SECRET=\"a b\"", "export KEY=1 MY_SECRET=\"[REDACTED]\""},
            {"the key API_TOKEN=abc", "the key API_TOKEN=[REDACTED]"},
            {R"({"client_secret": "s\"3", "n": 1})", R"({"client_secret": "[REDACTED]", "n": 1})"},
            {R"(-d "{\"password\": \"pw\", \"n\": 1}")", R"(-d "{\"password\": \"[REDACTED]\", \"n\": 1}")"},
            {"https://x/?api_key=abc&page=2", "https://x/?api_key=[REDACTED]&page=2"},
            {"DB_PASSWORD=a,b\\c;d", "DB_PASSWORD=[REDACTED];d"},
            {"Authorization: Api-Key abc\nHost: x", "Authorization: Api-Key [REDACTED]\nHost: x"},
            {"Cookie: a=1; b=2\nHost: x", "Cookie: [REDACTED]\nHost: x"},
            {"['password' => 'abc']", "['password' => '[REDACTED]']"},
            {"API_TOKEN=$'abc' STRIPE_KEY=abc PASS=abc",
             "API_TOKEN=$'[REDACTED]' STRIPE_KEY=[REDACTED] PASS=[REDACTED]"},
            {"password: |\n  abc\n  def\nuser: me", "password: |\n  [REDACTED]\nuser: me"},
            {"env['API_TOKEN'] = 'abc'", "env['API_TOKEN'] = '[REDACTED]'"},
            {R"(password := "abc"; secret: str = """abc""")",
             R"(password := "[REDACTED]"; secret: str = """[REDACTED]""")"},
            {"{\"password\":\n  \"abc\"}", "{\"password\":\n  \"[REDACTED]\"}"},
            {"Server=x;Pwd=abc;", "Server=x;Pwd=[REDACTED];"},
            {"\x1b[31mAPI_TOKEN\x1b[m\x1b[K=abc", "\x1b[31mAPI_TOKEN\x1b[m\x1b[K=[REDACTED]"},
            {"curl -ume:abc x; mysql -h db -pabc shop",
             "curl -ume:[REDACTED] x; mysql -h db -p[REDACTED] shop"},
            {"https://" + filler + "@example.com", "https://[REDACTED]@example.com"},
            {"aws_secret_access_key = abc/def\n", "aws_secret_access_key = [REDACTED]\n"},
            {"login --password hunter2 --user me", "login --password [REDACTED] --user me"},
            {"a\n-----BEGIN RSA PRIVATE" + std::string(" KEY-----\nMIIB\n-----END RSA PRIVATE KEY-----\nb"),
             "a\n-----BEGIN RSA PRIVATE"
                 + std::string(" KEY-----\n[REDACTED]\n-----END RSA PRIVATE KEY-----\nb")},
        };
        for (const auto &[text, expected] : cases)
            COMPARE_TEXT(redacted(text), expected);
    }

    void everydayTextIsLeftAlone()
    {
        for (const char *text :
             {"max_tokens=4096", "const token = next(input);", "password: string", "if (token == null)",
              "TOKEN=$GITHUB_TOKEN", "uses bearer authentication", "git@github.com:me/x.git",
              "http://localhost:8080/a@b", "the token is missing", "task-0123456789012345678901",
              "docker login --password-stdin registry", "3 passed, key=value", "PASS: parser",
              "PWD=/srv PUBLIC_KEY=abc", "auth::login()", "Authorization: Bearer $TOKEN"})
            COMPARE_TEXT(redacted(text), text);
    }

    /// In quadratic time, any of these would outlast the suite's time limit.
    void longRunsOfNearMissesAreLeftAlone()
    {
        for (const std::string_view piece :
             {"key=a,", "token:(", "token=$(", "token ", "://a:b", "password: |\n"}) {
            const std::string text = joined(std::vector(15'000, piece), "");
            QVERIFY(redacted(text) == text);
        }
    }

    void usersAddPatternsOrSwitchItOff()
    {
        COMPARE_TEXT(redacted("acme-77 pin=1234", {.redactPatterns = {"acme-\\d+", "pin=(\\d+)"}}),
                     "[REDACTED] pin=[REDACTED]");
        COMPARE_TEXT(redacted("API_TOKEN=abc", {.redact = false}), "API_TOKEN=abc");
        VERIFY_HAS(errorOf(withValues({}, json::Object{{"redact_patterns", Strings{"("}}})),
                   "is not a regular expression");
    }

    void aLongFieldKeepsItsStartEndSizeAndHash()
    {
        const std::string text = "START" + std::string(3 * maxFieldBytes, '\n') + "END";
        const Scrubber scrubber(Settings{});
        OutputCapture capture;
        for (std::size_t at = 0; at < text.size(); at += 65'536)
            capture.append(std::string_view(text).substr(at, 65'536));
        const auto inObject = scrubber.json(json::Object{{"path", "a"}, {"content", text}});
        COMPARE_TEXT(valueOf(inObject)["path"].text(), "a");

        Outcome ended;
        scrubber.setResult(ended, capture);
        for (const std::string &kept : {redacted(text), std::string(valueOf(inObject)["content"].text()),
                                        std::string(valueOf(ended.result).text())}) {
            QVERIFY(kept.starts_with("START") && kept.ends_with("END"));
            QVERIFY(kept.find(std::to_string(text.size()) + " bytes in all, SHA-256 "
                              + toHex(Sha256().add(text).digest()))
                    != std::string::npos);
        }
        QVERIFY(inObject->text.size() <= maxFieldBytes);
        QVERIFY(scrubber.json(json::Array(300'000, 12345))->text.size() <= maxFieldBytes);
    }
};

TW_SUITE(ScrubberTest);

} // namespace tw::test

#include "scrubbertest.moc"
