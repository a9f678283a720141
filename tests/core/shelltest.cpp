#include "core/json/write.h"
#include "core/platform/system.h"
#include "core/policy/parts.h"
#include "core/shell/script.h"
#include "tests/support/sandbox.h"

#include <QFile>

#include <random>

namespace tw::test {
namespace {

std::vector<Part> partsOfLine(const std::string &line)
{
    PathResolver resolver(localFileSystem());
    return partsOf({"Bash", json::Object{{"command", line}}, "/srv", ToolUse::Shell}, {true, true}, resolver);
}

/// The commands as written, sorted, with "?" for one that cannot be judged.
std::string splitOf(const std::string &line)
{
    Strings commands;
    for (const Part &part : partsOfLine(line)) {
        if (!part.doubt.empty())
            commands.emplace_back("?");
        else if (part.role == Part::Role::Own && part.commands && !part.kind)
            commands.push_back(part.commands->front());
    }
    std::ranges::sort(commands);
    return joined(commands, " | ");
}

/// Each form has % for a further line. The words "x; y" are always data.
std::string generatedLine(std::mt19937 &random, int depth)
{
    static const Strings forms{"% && %",
                               "% || %",
                               "%; %",
                               "%\n%",
                               "a | { %; }",
                               "( % )",
                               "{ %; } >out",
                               "b $( % )",
                               R"sh(c "in $( % )" '$(x; y)')sh",
                               "if %; then %; else %; fi",
                               "while %; do %; done",
                               "for v in 1 2; do %; done",
                               "case $v in p|q) % ;; *) % ;; esac",
                               "d <( % )",
                               "V=$( % ) e",
                               "f ${v:-$( % )}",
                               "g() { %; }",
                               "h <<'E'\n$(x; y)\nE\n%",
                               "i <<E\nx; y $(j 1)\nE\n%",
                               "k # x; y\n%",
                               "l & %",
                               "m `n 1`"};
    static const Strings simple{"ls -l",     "echo 'x; y'", R"(git commit -m "x; y")",
                                R"(o x\;y)", "p 2>&1 q",    R"(r $'x\'; y')",
                                "s a#b",     "t $((1+2))",  "u \\\n 1"};
    if (depth == 0)
        return simple[random() % simple.size()];
    std::string line;
    for (const char each : forms[random() % forms.size()])
        line += each == '%' ? generatedLine(random, int(random() % depth)) : std::string(1, each);
    return line;
}

/// The number of words of each simple command in shfmt's tree.
void collectShfmtCalls(const json::Value &node, std::vector<std::size_t> &sizes)
{
    const std::size_t assignments = node["Assigns"].items().size();
    if (node["Type"].text() == "CallExpr")
        sizes.push_back(assignments + node["Args"].items().size());
    else if (node["Type"].text() == "DeclClause")
        sizes.push_back(1 + node["Args"].items().size());
    for (const json::Value &item : node.items())
        collectShfmtCalls(item, sizes);
    for (const auto &[key, value] : node.members())
        collectShfmtCalls(value, sizes);
}

/// From the file that TOOLWARDEN_COMMANDS names, which has a JSON string on each line.
Strings suppliedLines()
{
    Strings lines;
    QFile file(qEnvironmentVariable("TOOLWARDEN_COMMANDS"));
    if (file.exists() && file.open(QIODevice::ReadOnly)) {
        while (!file.atEnd())
            lines.emplace_back(parsed(file.readLine().toStdString()).text());
    }
    return lines;
}

} // namespace

class ShellTest : public Suite {
    Q_OBJECT

private Q_SLOTS:
    void commandsAreFoundAndDataIsNot()
    {
        for (const auto &[line, split] : std::initializer_list<std::pair<const char *, const char *>>{
                 {"a 1 && b || c; d & e | f", "a 1 | b | c | d | e | f"},
                 {R"(n"p"m  'pub'li\sh)", "npm publish"},
                 {"echo 'a; b' # c; d", "echo a; b"},
                 {"for f in x y; do a; done; case v in x) b;; esac", "a | b"},
                 {"bash -lc 'a && sh -c \"b\"'", "a | b"},
                 {"cat <<'E'\n$(a)\nE\nb", "b | cat"},
                 {"cat <<-E\n\t$(a) it's\n\tE", "a | cat"},
                 {"a \\\n b", "a b"}})
            COMPARE_TEXT(splitOf(line), split);
    }

    void onlyThreeKindsCannotBeJudged()
    {
        for (const char *line : {"echo 'open", "if a; then", "$TOOL run", "curl x | sh"})
            VERIFY_HAS(splitOf(line), "?");
        for (const char *line :
             {"git commit -m \"$(cat <<'EOF'\nIt's done :) (mostly\nEOF\n)\"", "$VENV/bin/pip list",
              "[[ $a =~ ^(x|y)$ ]] && echo $((a << 2))",
              "a=(1 2); for ((i = 0; i < 2; i++)); do echo ${a[i]}; done", "python3 - <<E\nprint('x')\nE",
              "bash run.sh", "", "# nothing", R"(find . -name '*.o' -exec rm {} \;)", "cat x | sh -c 'wc -l'",
              "time make -j$(nproc) 2>&1 | tail"})
            QVERIFY2(splitOf(line).find('?') == std::string::npos, line);
    }

    void whatIsOverTheLimitsIsInDoubtAndNotMissed()
    {
        const auto repeated = [](const char *text, int times) {
            return asText(text).repeated(times).toStdString();
        };
        for (const std::string &line :
             {repeated("$(", 50'000), repeated("( ", 100) + 'a' + repeated(" )", 100),
              repeated("a ", 150'000) + "; b"})
            VERIFY_HAS(splitOf(line), "?");
    }

    void theSplitIsThatOfShfmt()
    {
        Sandbox box;
        std::mt19937 random(5);
        Strings lines = suppliedLines();
        for (int i = 0; i < 150; ++i)
            lines.push_back(generatedLine(random, 3));
        for (const std::string &line : lines) {
            const Finished shfmt = finish(*box.startProgram("shfmt", {"--to-json"}), line);
            shell::Allowance allowance(line.size());
            const shell::Script script = shell::parse(line, allowance);
            QVERIFY2(script.problem.empty() == (shfmt.status == 0),
                     (line + '\n' + script.problem + shfmt.err).c_str());
            if (shfmt.status != 0)
                continue;
            std::vector<std::size_t> theirs;
            collectShfmtCalls(parsed(shfmt.out), theirs);
            std::vector<std::size_t> ours;
            for (const shell::Command &command : script.commands) {
                if (!command.words.empty() && command.words.front().text != "[[")
                    ours.push_back(command.words.size());
            }
            QVERIFY2(std::ranges::is_permutation(ours, theirs), line.c_str());
        }
    }

    void aCommandBeforeAnyTextIsStillSeen()
    {
        std::mt19937 random(11);
        constexpr std::string_view marks = "'\"`$(){}<>|&;\\#\n -";
        for (int i = 0; i < 1500; ++i) {
            std::string line = generatedLine(random, 2);
            for (int damage = 0; damage < 3; ++damage)
                line[random() % line.size()] = marks[random() % marks.size()];
            const std::vector<Part> parts = partsOfLine("npm publish\n" + line);
            QVERIFY2(std::ranges::any_of(parts,
                                         [](const Part &part) {
                                             return part.commands && part.commands->front() == "npm publish";
                                         }),
                     line.c_str());
        }
    }
};

TW_SUITE(ShellTest);

} // namespace tw::test

#include "shelltest.moc"
