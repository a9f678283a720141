#include "core/audit/secrets/options.h"

#include "core/audit/secrets/appearance.h"
#include "core/audit/secrets/names.h"

#include <bitset>

namespace tw::secrets {
namespace {

/// Where the secret is, once the option has been found.
enum class Position {
    Value, ///< `-p abc`, `-pabc` or `--pass=abc`
    Attached, ///< Only `-pabc`; alone, the option makes the program ask.
    BeforeCommand, ///< Like Value, but options after the first operand are another program's.
    AfterUser, ///< The value is `user:abc`, `user%abc` or `user/abc@database`.
    Cookies, ///< The value is `name=abc`, and else a file.
    AfterPass, ///< The value is `pass:abc`, and else says where to look.
    SecondWord, ///< `add_user name abc`
    LastWord,
};

struct OptionRule {
    std::string_view programs;
    std::string_view subcommands; ///< If given, one of them must come before the option.
    std::string_view options;
    Position position = Position::Value;
};

constexpr OptionRule optionRules[] = {
    {"curl", "", "-u --user -U --proxy-user -su -sSu -fsSLu -sku -E --cert", Position::AfterUser},
    {"curl", "", "-b --cookie", Position::Cookies},
    {"curl", "", "--pass --oauth2-bearer"},
    {"http https xh", "", "-a --auth", Position::AfterUser},
    {"ab", "", "-A -P", Position::AfterUser},
    {"lftp smbclient rpcclient smbcacls", "", "-u -U --user", Position::AfterUser},
    {"mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mysqlpump mariadb mariadb-dump mariadb-admin",
     "", "-p", Position::Attached},
    {"mysqladmin mariadb-admin", "", "password"},
    {"mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat cqlsh cypher-shell", "", "-p"},
    {"redis-cli valkey-cli keydb-cli redis-benchmark", "", "-a --pass AUTH auth requirepass"},
    {"sqlcmd bcp osql isql mosquitto_pub mosquitto_sub ipmitool", "", "-P"},
    {"sqlplus expdp impdp", "", "sqlplus expdp impdp -S -s -L", Position::AfterUser},
    {"etcdctl", "", "--user", Position::AfterUser},
    {"rabbitmqctl", "", "add_user change_password authenticate_user", Position::SecondWord},
    {"rabbitmqadmin twine useradd usermod xfreerdp rdesktop", "", "-p"},
    {"docker podman buildah nerdctl skopeo helm oras crane az oc cf", "login auth", "-p"},
    {"oc", "login", "-t"},
    {"skopeo podman buildah", "", "--creds --src-creds --dest-creds", Position::AfterUser},
    {"sshpass", "", "-p", Position::BeforeCommand},
    {"ssh-keygen", "", "-N -P"},
    {"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", "", "-w"},
    {"ldappasswd slappasswd", "", "-s"},
    {"openssl", "", "-pass -passin -passout -password", Position::AfterPass},
    {"openssl", "enc aes-256-cbc aes-128-cbc dgst", "-k -K -hmac"},
    {"openssl", "", "passwd", Position::LastWord},
    {"keytool jarsigner", "", "-new"},
    {"apksigner", "", "--ks-pass --key-pass", Position::AfterPass},
    {"htpasswd", "", "-b -bc -cb -nb -bn -bB -Bb -nbB -Bbn -nBb -bnB -Bbc -bBc -cbB -bcB -cBb -Bnb -bm",
     Position::LastWord},
    {"wpa_passphrase", "", "wpa_passphrase", Position::SecondWord},
    {"nmcli", "", "password wifi-sec.psk"},
    {"zip unzip", "", "-P"},
    {"7z 7za 7zz rar unrar", "", "-p -hp", Position::Attached},
    {"security", "add-generic-password add-internet-password", "-w"},
    {"security", "unlock-keychain create-keychain", "-p"},
    {"security", "import set-key-partition-list", "-P"},
    {"signtool", "", "/p"},
    {"snmpwalk snmpget", "", "-c -A -X"},
    {"vault bao", "", "login unseal"},
    {"gh", "secret", "-b --body"},
    {"az", "secret", "--value"},
    {"aws", "put-parameter", "--value"},
    {"dotnet nuget", "push", "-k"},
    {"cargo", "", "login"},
    {"ngrok", "", "authtoken add-authtoken"},
    {"ConvertTo-SecureString", "", "ConvertTo-SecureString -String"},
};

/// After one of these, a secret's name is followed by its value: `npm config set _authToken abc`.
constexpr std::string_view setters = "set setx setenv config SET ENV";
/// Their commands may hold a setter, or feed a secret to a program that reads it.
constexpr std::string_view otherPrograms = "echo printf npm yarn pnpm git poetry";
/// They take `--token` for text to find or print.
constexpr std::string_view textPrograms = "grep egrep fgrep rg ag ack man echo printf sed awk";

bool isLiteral(std::string_view value)
{
    const bool isPortMapping = contains(value, ":") && consistsOf(value, isDigit + ":.");
    return !value.starts_with('-') && !isPortMapping && appearanceOf(value) != Appearance::Harmless;
}

bool isSecretOf(std::string_view name, std::string_view value)
{
    const Certainty certainty = certaintyOf(name);
    if (certainty == Certainty::None)
        return false;
    const Appearance appearance = appearanceOf(value);
    // Often this option names a secret that is kept elsewhere.
    if (name == "--secret")
        return appearance >= Appearance::Mixed;
    if (certainty >= Certainty::Likely || isListed(name, "PASS pass --pass --pwd"))
        return appearance != Appearance::Harmless;
    return appearance == Appearance::Random && (certainty == Certainty::Possible || name == "--key");
}

/// Some options take a list, such as `a=1,b=2`.
std::size_t endOfListedValue(std::string_view word, std::size_t at)
{
    for (; at < word.size(); ++at) {
        if (!isAnyOf(word[at], ", &"))
            continue;
        const std::size_t sign = skipWhile(word, at + 1, isNamePart);
        if (sign > at + 1 && byteAt(word, sign) == '=' && byteAt(word, sign + 1) != '=')
            break;
    }
    return at;
}

/// The part of an option's value that is secret.
Span secretOfValue(std::string_view word, std::size_t start, Position position)
{
    Span span{start, word.size()};
    if (position == Position::AfterUser) {
        const std::size_t separator = word.find_first_of(":%/,", start);
        if (separator == nowhere || readsAsPath(span.in(word)) || hasAt(word, separator, "://"))
            return {};
        span = {separator + 1, word[separator] == '/' ? std::min(word.find('@'), word.size()) : word.size()};
        // Some services take a key for the user, with no password.
        if (span.empty() && appearanceOf(word.substr(start, separator - start)) == Appearance::Random)
            return {start, separator};
    } else if (position == Position::AfterPass) {
        span.start = hasAt(word, start, "pass:") ? start + 5 : span.end;
    } else if (position == Position::Cookies) {
        const std::size_t sign = word.find('=', start);
        return sign != nowhere && !isReference(word.substr(sign + 1)) ? Span{sign + 1, word.size()} : Span();
    }
    return !span.empty() && isLiteral(span.in(word)) ? span : Span();
}

void applyRule(const OptionRule &rule, Arguments words, std::size_t program, std::vector<WordPart> &found)
{
    const auto take = [&](std::size_t index, std::size_t start) {
        if (index >= words.size() || index == program)
            return;
        // `vault login role=web` gives settings.
        if (!rule.options.starts_with('-') && contains(words[index].substr(0, words[index].size() - 2), "="))
            return;
        if (const Span span = secretOfValue(words[index], start, rule.position); !span.empty())
            found.push_back({index, span});
    };
    bool isActive = rule.subcommands.empty();
    for (std::size_t i = program; i < words.size(); ++i) {
        const std::string_view word = words[i];
        if (!isActive) {
            isActive = isListed(word, rule.subcommands);
        } else if (isListed(word, rule.options)) {
            if (rule.position == Position::LastWord)
                return take(i + 1 < words.size() ? words.size() - 1 : program, 0);
            if (rule.position != Position::Attached)
                take(i + (rule.position == Position::SecondWord ? 2 : 1), 0);
        } else if (word.starts_with('-') && rule.position != Position::LastWord) {
            if (const std::size_t sign = word.find('=');
                sign != nowhere && isListed(word.substr(0, sign), rule.options))
                take(i, sign + 1);
            else if (isListed(word.substr(0, 2), rule.options) && words[program] != "openssl")
                take(i, 2);
        } else if (rule.position == Position::BeforeCommand && i > program) {
            return;
        }
    }
}

void findByProgram(Arguments words, std::vector<WordPart> &found)
{
    std::bitset<std::size(optionRules)> applied;
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
        const std::string_view program = programName(words[i]);
        if (words[i].starts_with('-') || !isProgramWithSecrets(program))
            continue;
        for (std::size_t rule = 0; rule < applied.size(); ++rule) {
            if (!applied[rule] && isListed(program, optionRules[rule].programs)) {
                applied[rule] = true;
                applyRule(optionRules[rule], words, i, found);
            }
        }
    }
}

/// Options and settings whose own name says that the next word is a secret.
void findByName(Arguments words, std::vector<WordPart> &found)
{
    bool followsSetter = false;
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
        const std::string_view name = words[i];
        const std::string_view value = words[i + 1];
        const bool isOption = name.starts_with('-');
        const bool isOperand = i > 0 && isListed(words[i - 1], "-- -e -S -G --grep");
        // `--secret id=key,src=file` and `-passin pass:abc` have fields, which other rules read.
        const bool hasFields = startsWithListed(value, "id= type= source= src= pass:");
        if ((isOption ? !isOperand : followsSetter && !name.starts_with("set-")) && !contains(name, "=")
            && !contains(name, " ") && !value.starts_with('-') && !hasFields && isSecretOf(name, value)) {
            const bool hasUser = name.ends_with("auth") && contains(value, ":");
            if (const Span span = secretOfValue(value, 0, hasUser ? Position::AfterUser : Position::Value);
                !span.empty())
                found.push_back({i + 1, span});
        }
        followsSetter = isListed(name, setters) || (followsSetter && (isOption || name == "/M"));
    }
}

} // namespace

std::vector<WordPart> findInArguments(Arguments words)
{
    std::vector<WordPart> found;
    if (words.empty() || takesOnlyFiles(words.front()) || isListed(programName(words.front()), textPrograms))
        return found;
    findByProgram(words, found);
    findByName(words, found);
    // PowerShell's `SetEnvironmentVariable("TOKEN", "abc")`, in which a shell sees a subshell.
    if (words.size() > 1 && words[0].ends_with(',') && isVariableName(words[0])
        && isSecretOf(words[0], words[1]))
        found.push_back({1, {0, words[1].size() - (words[1].ends_with(',') ? 1 : 0)}});
    // PowerShell's `$env:TOKEN = "abc"`.
    if (words.size() > 2 && words[1] == "=" && isSecretOf(words[0], words[2]) && words[0].starts_with('$')
        && (words.size() == 3 && !contains(words[2], "Get-")))
        found.push_back({2, {0, words[2].size()}});
    return found;
}

Span secretOfAssignment(std::string_view word)
{
    static constexpr Characters isKeyPart = isNamePart + ":/$+";
    // The second name is that of `--from-literal=password=abc`.
    std::size_t start = 0;
    for (int names = word.starts_with('-') ? 2 : 1; names > 0; --names) {
        const std::size_t sign = skipWhile(word, start, isKeyPart);
        const std::string_view name = word.substr(start, sign - start);
        if (byteAt(word, sign) != '=' || contains(name, "://"))
            break;
        start = sign + 1;
        if (!startsWithListed(word.substr(start), "id= type= source= src=")
            && isSecretOf(name, word.substr(start)))
            return {start, endOfListedValue(word, start)};
    }
    return {};
}

Span secretOfInput(Arguments words, std::string_view input)
{
    const auto has = [&](std::string_view list) {
        return std::ranges::any_of(words, [&](std::string_view word) { return isListed(word, list); });
    };
    if (input.ends_with("\\n"))
        input.remove_suffix(2);
    if (has("chpasswd"))
        return secretOfValue(input, 0, Position::AfterUser);
    const bool readsSecret =
        has("--password-stdin --with-token --passphrase-fd passwd smbpasswd kinit cryptsetup")
        || (words.size() > 1 && words[0] == "sudo" && isListed(words[1], "-S -kS"))
        || (has("secret secrets") && has("create set put add") && !has("kubectl"));
    return readsSecret ? secretOfValue(input, 0, Position::Value) : Span();
}

bool takesOnlyFiles(std::string_view program)
{
    return isListed(programName(program),
                    "rm rmdir unlink shred mv cp ln cat ls cd mkdir touch chmod chown tee "
                    "head tail truncate stat wc");
}

std::string_view programName(std::string_view word)
{
    word.remove_prefix(word.rfind('/') + 1);
    return word.substr(0, word.size() - (word.ends_with(".exe") ? 4 : 0));
}

std::vector<std::string_view> programsWithSecrets()
{
    std::vector<std::string_view> lists{otherPrograms};
    for (const OptionRule &rule : optionRules)
        lists.push_back(rule.programs);
    return lists;
}

bool isProgramWithSecrets(std::string_view name)
{
    static const std::vector<std::string_view> sorted = [] {
        std::vector<std::string_view> names;
        for (const std::string_view list : programsWithSecrets())
            anyListed(list, [&](std::string_view program) { return names.push_back(program), false; });
        std::ranges::sort(names);
        return names;
    }();
    return std::ranges::binary_search(sorted, name);
}

} // namespace tw::secrets
