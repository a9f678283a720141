#include "core/audit/secrets/secrets.h"
#include "core/shell/script.h"
#include "tests/support/testing.h"

#include <rapidcheck.h>

namespace tw::test {
namespace secretCases {

/// Also checks that a second pass changes nothing.
std::string hidden(std::string_view text, Syntax syntax)
{
    const std::string once = withoutSecrets(text, syntax).value_or(std::string(text));
    return withoutSecrets(once, syntax) ? "unstable: " + once : once;
}

std::string replaced(std::string text, std::string_view from, std::string_view to)
{
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

/// A case has its secrets between « and ». Everything else must stay.
void check(Syntax syntax, const Strings &cases)
{
    for (const std::string &marked : cases) {
        std::string expected = marked;
        for (std::size_t at = expected.find("«"); at != std::string::npos; at = expected.find("«"))
            expected.replace(at, expected.find("»") + std::string_view("»").size() - at, redactedMark);
        COMPARE_TEXT(hidden(replaced(replaced(marked, "«", ""), "»", ""), syntax), expected);
    }
}

/// Built from pieces, so that no scanner takes this file for a leak.
std::string keyLine(std::string_view edge)
{
    return "-----" + std::string(edge) + " EC PRIVATE" + " KEY-----";
}

constexpr std::string_view planted = "Zq7plantedW4";

std::string anyOf(const Strings &choices)
{
    return *rc::gen::elementOf(choices);
}

std::string anySimpleCommand()
{
    if (*rc::gen::inRange(0, 3) == 0) {
        // A secret goes in place of each %, and the value in place of ^.
        const std::string value = anyOf({"%", "'%'", "\"%\"", "'%; %'", R"("%\"%")", R"(%\ %)", "%'%'\"%\"",
                                         "%$(rm sub)%", "\"%`rm sub`\"", "$'%\\t%'"});
        const std::string command =
            anyOf({"API_TOKEN=^ make", "export DB_PASSWORD=^", "tool --password ^", "tool --api-key=^ ./in",
                   "mysql -p^ shop", "sudo docker login -p ^ host", "curl -u me:^ -o ./out",
                   "sshpass -p ^ scp ./a ./b", "curl -H 'Authorization: Bearer %'",
                   "git clone https://me:%@host/x", R"(curl -d '{"secret": "%"}')"});
        return replaced(replaced(command, "^", value), "%", planted);
    }
    std::string command = anyOf({"rm", "grep", "tool", "mysql", "curl", "docker login", "TOKEN= rm", "echo",
                                 "PASSWORD='' rm", "./token=abc123", "password:", "sshpass"});
    for (int count = *rc::gen::inRange(0, 5); count > 0; --count)
        command += ' '
                   + anyOf({"\"password:\"",
                            "'token='",
                            "password:",
                            "secret=",
                            "--token",
                            "--password",
                            "-p",
                            "-u",
                            "Bearer",
                            "'Authorization:'",
                            "\"Cookie: a=\"",
                            "'" + keyLine("BEGIN") + "'",
                            R"("api_key=\"")",
                            R"(token=\')",
                            "\"it's\"",
                            "https://me:",
                            "me@host",
                            "./build",
                            "/etc/app",
                            "~/notes",
                            "src/main.cpp",
                            "word",
                            "$(rm sub)",
                            "\"token=$(rm sub)\"",
                            "`rm sub`",
                            "<(rm sub)",
                            "$TOKEN",
                            "${X:-$(rm sub)}",
                            "$((1 << 2))",
                            "\\\n",
                            "> out",
                            "2>&1",
                            ">>token=abc123",
                            "< in"});
    return command;
}

std::string anyScript(int depth)
{
    std::string script;
    for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
        const int form = *rc::gen::inRange(0, depth > 0 ? 14 : 1);
        const std::string inner = form < 7 ? anySimpleCommand() : anyScript(depth - 1);
        const std::string end = "END" + std::to_string(depth);
        std::string escaped = inner;
        for (const std::string special : {"\\", "\"", "$", "`"})
            escaped = replaced(std::move(escaped), special, std::string("\\").append(special));
        const Strings forms{
            anyOf({"bash -c ", "ssh host ", "eval "}) + '\'' + replaced(inner, "'", R"('\'')") + '\'',
            anyOf({"bash -c ", "ssh host ", "eval "}) + '"' + escaped + '"',
            "tool --token \"$( " + inner + " )\"",
            "if true; then " + inner + "; fi",
            "case a in a) " + inner + ";; esac",
            joined(Strings{"{ bash <<'", end, "'\n", inner, "\n", end, "\n}"}, ""),
            joined(Strings{"{ cat <<", end, " # token: '\n", keyLine("BEGIN"), "\npassword: \"",
                           std::string(planted), "\nsecret=$(rm sub)\n", end, "\n( ", inner, " ); }"},
                   ""),
        };
        script += form < 7 ? inner : forms[form - 7];
        if (count > 1)
            script += anyOf({" && ", "&&", " || ", "; ", ";", " | ", "|", " & ", "\n"});
    }
    return script;
}

bool isPath(std::string_view word)
{
    return isOneOf(word, {"./in", "./out", "./a", "./b", "./build", "/etc/app", "~/notes", "src/main.cpp"});
}

/// All that redaction must keep of a script and of the scripts inside it, as the policy engine reads them.
std::string outline(std::string_view line)
{
    shell::Allowance allowance(line.size());
    const shell::Script script = shell::parse(line, allowance);
    std::string text = script.problem;
    for (const shell::Command &command : script.commands) {
        text += joined(Strings{std::to_string(command.words.size()), std::to_string(command.chain),
                               std::to_string(command.scope), command.readsPipe ? "piped" : "",
                               command.isConditional ? "conditional" : ""},
                       " ");
        const auto first = std::ranges::find_if_not(command.words, &shell::Word::isAssignment);
        const std::string program = first == command.words.end() ? "" : first->text;
        text += program;
        for (const shell::Word &word : command.words)
            text += isPath(word.text) ? ' ' + word.text : " word";
        for (const shell::Redirection &redirection : command.redirections)
            text += (redirection.writes ? " >" : " <") + redirection.file.text;
        if (command.hereText) {
            const std::string &input = script.hereTexts[*command.hereText].text;
            text += program == "bash" ? outline(input) : std::to_string(std::ranges::count(input, '\n'));
        } else if (isOneOf(program, {"bash", "ssh", "eval"})) {
            text += '{' + outline(command.words.back().text) + '}';
        }
        text += '\n';
    }
    return text;
}

} // namespace secretCases

class SecretsTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void aCommandLosesOnlyItsSecrets()
    {
        secretCases::check(Syntax::Shell, {
                                              "DB_PASS=«abc» ./run.sh&&rm -r out",
                                              R"(export API_TOKEN="«one; two»" B=1)",
                                              "API_TOKEN=«abc»$(rm x)'«def»' make",
                                              R"(docker run -e "JWT_SECRET=«a b»" -p 80:80 image)",
                                              "helm install x --set db.password=«abc»,tag=2",
                                              R"(setx /M API_TOKEN "«abc»")",
                                              R"($env:DB_PASSWORD="«abc»"; app)",
                                              "sshpass -p «abc» ssh -p 22 host 'TOKEN=«def» make; rm x'",
                                              "sudo docker exec db mysql -p«abc» shop",
                                              "ldapsearch -w «abc» -b dc=x",
                                              "openssl rsa -passin pass:«abc» -passout env:NEW",
                                              "keytool -list -storepass «abc»",
                                              "htpasswd -b users ann «abc»",
                                              "smbclient //host/share -U ann%«abc»",
                                              "npm config set //host/:_authToken «abc»",
                                              "echo «abc» | docker login --password-stdin",
                                              "printf 'A_TOKEN=«abc»\\nB=1\\n' > .env",
                                              "sed -i 's/^PASSWORD=.*/PASSWORD=«abc»/' .env",
                                              "run ${DB_PASSWORD:-«abc»} # was password=«def»",
                                              "cat <<END\npassword: |\n  «abc»\n«  def»\nEND\nrm x",
                                              "curl -u ann:«abc» 'host && rm x",
                                          });
    }

    void aCommandThatOnlyMentionsSecretsStays()
    {
        secretCases::check(Syntax::Shell,
                           {
                               R"(grep -r "secret:" . && rm -r out && echo "done")",
                               "grep -e '" + secretCases::keyLine("BEGIN") + "' keys; rm -r out",
                               "grep -- --token notes",
                               "tool --password ./file --token $(cat file) --secret name",
                               "tool --password; rm x",
                               "eval tool --password ';' rm x",
                               "sudo rm token=abc123 > password=abc123",
                               "mysql -p shop; ssh -p 22 host; docker run -p 80:80 mongo",
                               "export SSH_KEY=~/.ssh/id MAX_TOKENS=4096 A_SECRET=\"$B\"",
                               R"(git commit -m "password: handle empty input")",
                           });
    }

    void aValueEndsWhereItsSyntaxSays()
    {
        secretCases::check(Syntax::Text,
                           {
                               "password = «three plain words»\nuser = ann",
                               "db.password=«ab#c&D1»\nnext=1",
                               "RUN A_TOKEN=«abc»;rm x && curl -u ann:«abc» host",
                               "ENV API_TOKEN «abc»\nARG NPM_TOKEN",
                               R"({"log": "{\"secret\": \"«a\\\"b»\", \"n\": 1}"})",
                               R"({"api_keys": ["«abc123»", "«def456»"], "password": «123456»})",
                               "secret: '«it''s»' # note",
                               R"(<add key="ApiKey" value="«abc»"/><password>«two words»</password>)",
                               "<key>Password</key>\n\t<string>«abc»</string>",
                               "Server=db;Password=«a b»;Timeout=3",
                               "db:5432:shop:ann:«abc»",
                               "CREATE USER ann IDENTIFIED BY '«abc»'; DROP TABLE t;",
                               R"(smtp.login("ann", "«abc123»"))",
                               "amqp://ann:«a/b@c»@host/path?sig=«abc123»&page=2",
                               "https://chat.example/api/webhooks/12/«abcDEF123ghiJKL456»",
                               "Set-Cookie: id=«abc»; Path=/",
                               "Authorization: Digest «username=\"ann\", response=\"abc\"»\nHost: x",
                               "with «glpat" + ('-' + std::string(20, 'A')) + "».",
                           });
    }

    void whatToolsPrintAroundALineStays()
    {
        const std::string body = "«" + std::string(40, 'Q') + "»";
        const std::string begin = secretCases::keyLine("BEGIN");
        const std::string end = secretCases::keyLine("END");
        secretCases::check(Syntax::Text,
                           {
                               "  7→- name: API_KEY\n  8→  value: «abc»",
                               "app.yml:3:  password: «abc»",
                               "-A_TOKEN=«abc»\n+A_TOKEN=«def»",
                               "\x1b[31mpassword\x1b[m\x1b[K: «abc123»",
                               "1\t" + begin + "\n2\t" + body + "\n3\t«QQ»\n4\t" + end,
                               '+' + begin + "\n+" + body + "\n+" + end,
                               begin + "\\n" + body + "\\n" + end,
                               begin + "\nProc-Type: 4,ENCRYPTED\n\n" + body + "\nmake\nrm -r out",
                               "tail:\n" + body + '\n' + end,
                           });
    }

    void codeReferencesAndProseStay()
    {
        secretCases::check(
            Syntax::Text,
            {
                "connect(password=password, token=self.token2)",
                "secret = base64.b64decode(raw)\napi_key: SecretStr\npassword: String!",
                R"(print("Password: " + typed + "!"))",
                R"(ACCESS_TOKEN = "access_token"; token = "NUMBER")",
                R"({"password": "Enter your password", "token_type": "Bearer", "next_page_token": "abc123"})",
                "password: ${{ secrets.DB }}\nsecret: '{{ vault_secret }}'\nid-token: write",
                "API_KEY=your_key_here\nA_TOKEN=<token>\nPASSWORD=****",
                "  --password PASSWORD  the password",
                "Use the vault login command, with sk-learn-compatible-estimators.",
                "It starts with " + secretCases::keyLine("BEGIN") + " and ends with "
                    + secretCases::keyLine("END"),
            });
    }

    void namesAreJudgedByTheirWords()
    {
        for (const char *name :
             {"apiKey", "X-Auth-Token", "PGPASSWORD", "JWT_SECRET_PROD", "STRIPE_KEY", "db.pass"})
            QVERIFY2(isSecretName(name), name);
        for (const char *name :
             {"", "key", "author", "PWD", "max_tokens", "password_file", "PUBLIC_KEY", "bypass"})
            QVERIFY2(!isSecretName(name), name);
    }

    void anArgvKeepsItsCount()
    {
        const auto hidden = [](const std::vector<std::string_view> &words) {
            return joined(argvWithoutSecrets(words).value_or(Strings{"nothing"}), "|");
        };
        COMPARE_TEXT(hidden({"/usr/bin/curl", "-u", "ann:a b", "--token", "t", "url"}),
                     "/usr/bin/curl|-u|ann:[REDACTED]|--token|[REDACTED]|url");
        COMPARE_TEXT(hidden({"docker", "login", "-p", "x", "host"}), "docker|login|-p|[REDACTED]|host");
        COMPARE_TEXT(hidden({"docker", "run", "-p", "80", "--token"}), "nothing");
        COMPARE_TEXT(hidden({}), "nothing");
    }

    void redactionNeverRemovesACommandAnOperatorOrAPath()
    {
        QVERIFY(rc::check([] {
            for (int i = 0; i < 10; ++i) {
                const std::string script =
                    *rc::gen::resize(100, rc::gen::exec([] { return secretCases::anyScript(2); }));
                const std::string after = secretCases::hidden(script, Syntax::Shell);
                RC_LOG() << script << '\n';
                RC_ASSERT(secretCases::outline(after) == secretCases::outline(script));
                RC_ASSERT(after.find(secretCases::planted) == std::string::npos);
            }
        }));
    }

    void anyMixOfPiecesIsRedactedTheSameTwice()
    {
        const auto piece = rc::gen::element<std::string>("password", "A_TOKEN", "--token", "Authorization",
                                                         "Cookie", "mysql -p", "eval ", "://", "@", "=", ": ",
                                                         " ", "\"", "'", "\\", "$", "(", ")", "`", "|", ";",
                                                         "<<", "\n", "abc", "abc123", "\x1b[", "m", "]", ">");
        QVERIFY(rc::check([&] {
            for (int i = 0; i < 50; ++i) {
                const std::string text = joined(*rc::gen::resize(16, rc::gen::container<Strings>(piece)), "");
                for (const Syntax syntax : {Syntax::Text, Syntax::Shell})
                    RC_ASSERT(!secretCases::hidden(text, syntax).starts_with("unstable"));
            }
        }));
    }

    /// In quadratic time, these would outlast the suite's time limit.
    void longRunsOfNearMissesTakeLinearTime()
    {
        for (const std::string_view piece :
             {"token=\"", "secret:(", "mysql ", "eval ", "$(", "((", "://a:", "sk-a-", "<<a "}) {
            const std::string text = joined(std::vector(15'000, piece), "");
            for (const Syntax syntax : {Syntax::Text, Syntax::Shell})
                QVERIFY(!secretCases::hidden(text, syntax).starts_with("unstable"));
        }
    }
};

TW_SUITE(SecretsTest);

} // namespace tw::test

#include "secretstest.moc"
