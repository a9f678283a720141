#include "core/shell/programs.h"

#include <map>

namespace tw::shell {
namespace {

using WordSpan = std::span<const Word>;

struct Syntax {
    std::string_view valued; ///< Its options that take the next word, between spaces.
    std::size_t ownOperands = 0; ///< Those before the command, such as a duration.
};

/// Programs that run the command that follows. Some take a subcommand first.
const std::map<std::string_view, Syntax> wrappers{
    {"sudo",
     {" -u -g -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --chroot --role --type "}},
    {"doas", {" -u -C "}},
    {"pkexec", {" --user "}},
    {"runuser", {" -u -g "}},
    {"env", {" -u -C -a --unset --chdir --argv0 "}},
    {"timeout", {" -s -k --signal --kill-after ", 1}},
    {"xargs", {" -I -n -P -L -s -d -E -a --max-args --max-procs --max-chars --delimiter --arg-file "}},
    {"parallel", {" -j -n -N --jobs "}},
    {"nice", {" -n --adjustment "}},
    {"ionice", {" -c -n --class --classdata "}},
    {"chrt", {"", 1}},
    {"taskset", {"", 1}},
    {"chroot", {"", 1}},
    {"flock", {" -w -E --timeout --conflict-exit-code ", 1}},
    {"time", {" -f -o --format --output "}},
    {"exec", {" -a "}},
    {"stdbuf", {" -i -o -e "}},
    {"strace", {" -e -o -p -s -u "}},
    {"watch", {" -n --interval "}},
    {"npx", {" -p --package "}},
    {"uvx", {" --from --with --python -p "}},
    {"uv run", {" --with --python -p --project --directory --extra --group --package --env-file "}},
    {"npm exec", {" -p --package -w --workspace "}},
    {"toolwarden exec", {" --agent --session --skill --home "}},
    {"command", {}},
    {"builtin", {}},
    {"coproc", {}},
    {"nohup", {}},
    {"setsid", {}},
    {"busybox", {}},
    {"unbuffer", {}},
    {"noglob", {}},
    {"bunx", {}},
    {"pnpm exec", {}},
    {"pnpm dlx", {}},
    {"yarn dlx", {}},
    {"poetry run", {}},
    {"pipx run", {}},
    {"bundle exec", {}}};

/// Programs with options before their subcommand.
const std::map<std::string_view, Syntax> withGlobalOptions{
    {"git", {" -C -c --git-dir --work-tree --namespace --config-env --attr-source "}},
    {"npm",
     {" --prefix -C -w --workspace --registry --userconfig --loglevel --cache --tag --otp --access "
      "--scope "}},
    {"pnpm", {" -C --dir -F --filter --registry --reporter "}},
    {"yarn", {" --cwd --registry "}},
    {"bun", {" --cwd -F --filter "}},
    {"docker", {" -H --host -c --context --config -l --log-level "}},
    {"podman", {" -c --connection --url --root "}},
    {"kubectl", {" -n --namespace --context --kubeconfig --cluster --user -s --server --as --token "}},
    {"helm", {" -n --namespace --kube-context --kubeconfig "}},
    {"cargo", {" -Z -C --config --color "}},
    {"aws", {" --profile --region --endpoint-url --output "}},
    {"gcloud", {" --project --account --configuration "}},
    {"gh", {" -R --repo "}},
    {"pip", {" --python --proxy --log --cache-dir --timeout "}},
    {"pip3", {" --python --proxy --log --cache-dir --timeout "}},
    {"uv", {" --directory --project --cache-dir --config-file --color "}},
    {"poetry", {" -C --directory -P --project "}},
    {"systemctl", {" -H --host -M --machine "}},
    {"apt", {" -o -c -t "}},
    {"apt-get", {" -o -c -t "}},
    {"toolwarden", {" --home "}},
    {"terraform", {}}};

bool takesValue(const Syntax &syntax, const std::string &option)
{
    const auto isListed = [&](const std::string &name) {
        return syntax.valued.find(' ' + name + ' ') != std::string_view::npos;
    };
    if (option.starts_with("--"))
        return isListed(option);
    // In -Eu the last letter takes the next word, but in -uroot the first has taken the rest.
    const auto first = std::find_if(option.begin() + 1, option.end(), [&](char letter) {
        return isListed({'-', letter});
    });
    return first != option.end() && first + 1 == option.end();
}

WordSpan afterOptions(WordSpan words, const Syntax &syntax)
{
    while (!words.empty() && (words.front().text.starts_with('-') || words.front().text.starts_with('+'))) {
        const std::string &option = words.front().text;
        words = words.subspan(std::min<std::size_t>(words.size(), takesValue(syntax, option) ? 2 : 1));
        if (option == "--")
            break;
    }
    return words;
}

/// With the word after them, which may be the value of the last.
WordSpan leadingOptions(WordSpan words, const Syntax &syntax)
{
    return words.first(std::min(words.size(), words.size() - afterOptions(words, syntax).size() + 1));
}

bool isShell(std::string_view program)
{
    return isOneOf(program, {"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"});
}

/// The value of an option and the words after it, whether it is spelt -c X, -lc X, -cX or --long=X.
Words fromOptionValue(WordSpan arguments, char letter, std::initializer_list<std::string_view> longNames)
{
    for (auto word = arguments.begin(); word != arguments.end(); ++word) {
        const std::string &text = word->text;
        const bool isLong = text.starts_with("--");
        const std::size_t end = isLong ? text.find('=') : text.find(letter);
        if (isLong ? !isOneOf(text.substr(0, end), longNames)
                   : !text.starts_with('-') || end == std::string::npos)
            continue;
        Words value(word + 1, arguments.end());
        if (end < text.size() - 1)
            value.insert(value.begin(), word->from(end + 1));
        return value;
    }
    return {};
}

class Unwrapper {
public:
    explicit Unwrapper(Allowance &allowance)
        : m_allowance(allowance)
    {
    }

    Unwrapped result;

    void peel(WordSpan words)
    {
        if (result.forms.empty())
            noteSpacedProgram(words);
        note(words);
        const std::size_t written = words.size();
        while (!words.empty() && (words.front().isAssignment() || isWrappersPrefix(words.front())))
            words = words.subspan(1);
        if (words.empty())
            return;
        if (words.size() < written)
            note(words);
        if (++m_peeled > Allowance::maxDepth || m_allowance.bytes < 0) {
            result.hasUnknownProgram = true;
            return;
        }

        Words call;
        const bool hasBraces =
            std::ranges::any_of(words, [](const Word &word) { return contains(word.text, "{"); });
        if (!hasBraces)
            call.assign(words.begin(), words.end());
        for (const Word &word : hasBraces ? words : WordSpan())
            std::ranges::move(expandBraces(word, m_allowance), std::back_inserter(call));
        if (call.empty())
            return;
        result.calls.push_back(call);
        const Word &program = call.front() =
            call.front().from(call.front().text.size() - programOf(call).size());
        result.hasUnknownProgram |= program.hasExpansion() || program.findPlain("*?") != std::string::npos
                                    || (program.text != "[" && program.findPlain("[{") != std::string::npos);
        if (hasBraces || program.text != words.front().text)
            note(call);
        if (const auto found = withGlobalOptions.find(program.text); found != withGlobalOptions.end()) {
            call.erase(call.begin() + 1,
                       call.end() - std::ssize(afterOptions(WordSpan(call).subspan(1), found->second)));
            note(call);
        }
        lookInside(call.front().text, WordSpan(call).subspan(1));
    }

private:
    /// After `env` or `sudo`, any word with a = is an assignment, quoted or not. After `time`, ! still
    /// negates.
    bool isWrappersPrefix(const Word &word) const
    {
        const std::size_t equals = word.text.find('=');
        return m_peeled > 0 && (word.text == "!" || equals < word.text.find_first_of("/$`"));
    }

    /// The program `ls x/run` must not pass for `ls`, so its spaces are escaped in the form as written.
    void noteSpacedProgram(WordSpan words)
    {
        if (words.empty() || words.front().isAssignment()
            || words.front().text.find(' ') == std::string::npos)
            return;
        std::string form;
        for (const char each : words.front().text)
            form += each == ' ' ? "\\ " : std::string(1, each);
        result.forms.push_back(form + joinedWords(words).substr(words.front().text.size()));
    }

    void note(WordSpan words)
    {
        std::string form = joinedWords(words);
        m_allowance.bytes -= result.forms.empty() || form != result.forms.back() ? std::ssize(form) / 2 : 0;
        addOnce(result.forms, std::move(form));
    }

    void lookInside(const std::string &program, WordSpan arguments)
    {
        const auto addScript = [&](WordSpan words) {
            if (!words.empty())
                result.scripts.push_back(joinedWords(words));
        };
        if (isShell(program) || program == "source" || program == ".")
            return lookIntoShell(arguments);
        if (program == "eval" || program == "watch")
            addScript(afterOptions(arguments, wrappers.at("watch")));
        if (program == "trap" && arguments.size() > 1)
            addScript(afterOptions(arguments, {})
                          .first(std::min<std::size_t>(1, afterOptions(arguments, {}).size())));
        if (isOneOf(program, {"su", "runuser", "flock", "script", "npx"})) {
            const Words script =
                fromOptionValue(program == "npx" ? leadingOptions(arguments, wrappers.at("npx")) : arguments,
                                'c', {"--command", "--call"});
            addScript(WordSpan(script).first(script.empty() ? 0 : 1));
            result.runsItsInput |= program == "su" && script.empty();
        }
        if (program == "env"
            && !fromOptionValue(leadingOptions(arguments, wrappers.at("env")), 'S', {"--split-string"})
                    .empty())
            addScript(fromOptionValue(arguments, 'S', {"--split-string"}));
        if (program.starts_with("python")
            && !fromOptionValue(leadingOptions(arguments, {" -W -X "}), 'm', {}).empty())
            peel(fromOptionValue(arguments, 'm', {}));
        for (auto word = arguments.begin(); program == "find" && word != arguments.end(); ++word) {
            if (!isOneOf(word->text, {"-exec", "-execdir", "-ok", "-okdir"}))
                continue;
            const auto end = std::find_if(word, arguments.end(), [](const Word &each) {
                return isOneOf(each.text, {";", "+"});
            });
            peel({word + 1, end});
            word = end - 1;
        }
        lookIntoWrapper(program, arguments);
    }

    void lookIntoWrapper(const std::string &program, WordSpan arguments)
    {
        auto found = wrappers.find(program);
        if (found == wrappers.end() && !arguments.empty()) {
            found = wrappers.find(program + ' ' + arguments.front().text);
            arguments = arguments.subspan(1);
        }
        const bool onlyLooksUp =
            program == "command" && !arguments.empty() && isOneOf(arguments.front().text, {"-v", "-V"});
        if (found == wrappers.end() || onlyLooksUp)
            return;
        WordSpan rest = afterOptions(arguments, found->second);
        rest = afterOptions(rest.subspan(std::min(rest.size(), found->second.ownOperands)), {});
        m_inputIsArguments |= program == "xargs";
        if (!rest.empty())
            peel(rest);
        else if (program == "sudo" || program == "doas")
            result.runsItsInput |= std::ranges::any_of(arguments, [](const Word &option) {
                return option.text.starts_with('-') && option.text.find_first_of("si") != std::string::npos;
            });
    }

    void lookIntoShell(WordSpan arguments)
    {
        bool hasScript = false;
        bool readsInput = false;
        while (!arguments.empty() && arguments.front().text.find_first_of("-+") == 0) {
            const std::string &option = arguments.front().text;
            const bool isShort = !option.starts_with("--");
            const bool onlyChecks = isOneOf(option, {"-n"}) && arguments.size() == 1 && !hasScript;
            if (onlyChecks || isOneOf(option, {"--version", "--help"}))
                return;
            const auto has = [&](char letter) { return isShort && std::ranges::count(option, letter) > 0; };
            hasScript |= has('c');
            readsInput |= has('s');
            const bool isValued = has('o') || has('O') || isOneOf(option, {"--rcfile", "--init-file"});
            arguments = arguments.subspan(std::min<std::size_t>(arguments.size(), isValued ? 2 : 1));
        }
        // With no script after -c, xargs or the like supplies it.
        if (hasScript && !arguments.empty())
            result.scripts.push_back(arguments.front().text);
        else if (readsInput || arguments.empty()
                 || isOneOf(arguments.front().text, {"/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"}))
            result.runsItsInput |= hasScript || !m_inputIsArguments;
        else
            result.hasUnknownProgram |= arguments.front().text.starts_with("<(");
    }

    Allowance &m_allowance;
    int m_peeled = 0;
    bool m_inputIsArguments = false;
};

} // namespace

std::string_view programOf(const Words &call)
{
    const Word &word = call.front();
    std::size_t start = word.text.size();
    while (start > 0 && (word.text[start - 1] != '/' || word.origins[start - 1] == Word::Expansion))
        --start;
    return std::string_view(word.text).substr(start);
}

const Word *scriptOfBareShell(const Words &words)
{
    const bool isBare = words.size() >= 3 && isOneOf(words[0].text, {"sh", "bash", "zsh"})
                        && isOneOf(words[1].text, {"-c", "-lc"}) && words[2].text.find_first_of("-+") != 0;
    // What the outer shell expands becomes code, so such a script does not stand for the whole command.
    return isBare && !words[2].hasExpansion() ? &words[2] : nullptr;
}

Unwrapped unwrap(const Words &words, Allowance &allowance)
{
    Unwrapper unwrapper(allowance);
    unwrapper.peel(words);
    return std::move(unwrapper.result);
}

} // namespace tw::shell
