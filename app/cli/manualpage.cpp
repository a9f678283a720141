#include "app/cli/synopsis.h"

namespace tw::cli {
namespace {

constexpr std::string_view opening = R"(.SH NAME
toolwarden \- show what AI agents did with their tools, and decide what they may do
.SH SYNOPSIS
.B toolwarden
.RB [ \-\-home
.IR DIR ]
.RI [ COMMAND ]
.SH DESCRIPTION
Toolwarden records the tool calls of AI agents in a local backend, and decides each by allowlists and policies.
With no rules it restricts nothing and records everything.
Without a command it opens the window.
.PP
Every command takes \fB\-\-help\fR, and \fB\-\-home\fR \fIDIR\fR for the store's folder.
)";

constexpr std::string_view closing = R"(.SH ENVIRONMENT
.TP
.B TOOLWARDEN_HOME
The store's folder, unless \fB\-\-home\fR is given.
Without either it is \fI$XDG_DATA_HOME/toolwarden\fR, by default \fI~/.local/share/toolwarden\fR.
.SH EXIT STATUS
0 if it is done, 1 if the answer is no, and 2 for an error.
\fBexec\fR and \fBmcp\fR end as their command did, and \fBexec\fR with 126 if the call is denied.
.SH SEE ALSO
The manual is in \fI/usr/share/doc/toolwarden\fR.
)";

/// As one line of roff.
std::string escaped(std::string_view text)
{
    std::string line = text.starts_with('.') ? "\\&" : "";
    for (const char c : text)
        line += c == '\\'   ? "\\e"
                : c == '-'  ? "\\-"
                : c == '\'' ? "\\(aq"
                : c == '`'  ? "\\(ga"
                : c == '~'  ? "\\(ti"
                            : std::string(1, c);
    return line;
}

std::string entryFor(const Synopsis &command)
{
    std::string text = ".SS " + escaped(trimmed(command.path + ' ' + command.usage)) + '\n'
                       + escaped(command.summary) + ".\n";
    for (const Synopsis::Option &option : command.options) {
        if (!isOneOf(option.names.back(), {"--help", "--home"}))
            text += joined(Strings{".TP\n\\fB", escaped(joined(option.names, ", ")), "\\fR \\fI",
                                   escaped(option.value), "\\fR\n", escaped(option.help), "\n"},
                           "");
    }
    for (const auto &[term, meaning] : command.terms)
        text.append(".TP\n\\fB").append(escaped(term)).append("\\fR\n").append(escaped(meaning)).append("\n");
    return text + ".PP\n.EX\n" + escaped(command.example) + "\n.EE\n";
}

} // namespace

std::string manualPage(const Synopsis &program)
{
    std::string page =
        ".TH TOOLWARDEN 1 \"\" \"Toolwarden " TOOLWARDEN_VERSION "\" \"User Commands\"\n.nh\n.ad l\n";
    page.append(opening).append(".SH COMMANDS\n");
    for (const Synopsis *command : program.all()) {
        if (command != &program && (command->commands.empty() || !command->usage.empty()))
            page += entryFor(*command);
    }
    return page.append(closing);
}

} // namespace tw::cli
