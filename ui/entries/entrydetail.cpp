#include "ui/entries/entrydetail.h"

#include "core/audit/entryeffects.h"
#include "core/audit/entryformat.h"
#include "core/audit/fileedit.h"
#include "core/audit/outputtext.h"
#include "core/audit/sessionevent.h"
#include "core/json/write.h"
#include "ui/look/plaintext.h"

#include <QCoreApplication>

namespace tw::ui {
namespace {

using Section = EntryDetail::Section;
using enum TextView::Syntax;

struct DetailText {
    Q_DECLARE_TR_FUNCTIONS(EntryDetail)
};

Section jsonSection(const QString &title, const json::Value &value, const QString &whenEmpty)
{
    if (value.isString())
        return {title, shownLines(value.text()), Plain, whenEmpty};
    return {title, value.isNull() ? QString() : shownLines(json::writeIndented(value)), Json, whenEmpty};
}

/// One side of a change: the lines that it shares with the other, and its own.
Section sideOf(const QString &title, std::string_view diff, char otherMark)
{
    QStringList lines = shownLines(diff).split(u'\n', Qt::SkipEmptyParts);
    lines.removeIf([&](const QString &line) { return line.startsWith(QLatin1Char(otherMark)); });
    return {title, lines.join(u'\n'), Diff, DetailText::tr("Did not exist.")};
}

QString whyNoResult(const Entry &entry)
{
    if (isUnfinished(entry.status))
        return DetailText::tr("Still running.");
    if (entry.status == Status::Denied)
        return DetailText::tr("The call did not run.");
    if (entry.status == Status::NoResult)
        return DetailText::tr("No result was ever reported.");
    return entry.source == "exec"
               ? DetailText::tr("No output was recorded. Output that goes to a terminal is not.")
               : DetailText::tr("Nothing was returned.");
}

} // namespace

EntryDetail EntryDetail::of(Entry entry)
{
    EntryDetail detail{.effects = effectsOf(entry)};
    const json::Value input = valueOf(entry.input);
    if (entry.kind == Kind::Admin && input.find("before")) {
        const auto indented = [&](const char *key) {
            return input[key].isNull() ? "" : json::writeIndented(input[key]);
        };
        const std::string diff = diffLines(indented("before"), indented("after"));
        return {std::move(entry), sideOf(DetailText::tr("Before"), diff, '+'), std::nullopt,
                sideOf(DetailText::tr("After"), diff, '-')};
    }

    detail.arguments = jsonSection(DetailText::tr("Arguments"), input, DetailText::tr("None."));
    const auto command = commandLineOf(input);
    if (isSessionEvent(entry.kind))
        detail.arguments = {DetailText::tr("Text"), shownLines(textOfEvent(entry)), Plain,
                            DetailText::tr("None.")};
    else if (const auto diff = diffOf(input))
        detail.rawArguments =
            std::exchange(detail.arguments, {DetailText::tr("Edit"), shownLines(*diff), Diff});
    else if (command)
        detail.rawArguments =
            std::exchange(detail.arguments, {DetailText::tr("Command"), shownLines(*command)});

    const json::Value result = valueOf(entry.result);
    detail.result = jsonSection(command ? DetailText::tr("Output") : DetailText::tr("Result"), result,
                                whyNoResult(entry));
    if (const auto text = result.isString() ? std::nullopt : outputTextOf(result))
        detail.rawResult = std::exchange(
            detail.result, {detail.result.title, shownLines(*text), Plain, detail.result.whenEmpty});
    if (entry.error && detail.result.text.isEmpty())
        detail.result = {DetailText::tr("Error"), shownLines(*entry.error)};
    else if (entry.error)
        detail.result.text.prepend(DetailText::tr("Error: %1\n\n").arg(shownLines(*entry.error)));
    detail.entry = std::move(entry);
    return detail;
}

} // namespace tw::ui
