#include "core/sessions/report.h"

#include "core/audit/entryformat.h"
#include "core/audit/fileedit.h"
#include "core/audit/sessionevent.h"
#include "core/platform/clock.h"
#include "core/sessions/document.h"
#include "core/sessions/sessiontext.h"
#include "core/store/search/trail.h"
#include "core/store/trail/ledger.h"

namespace tw {
namespace {

using Mark = Document::Mark;

constexpr std::size_t mostTextBytes = 20'000;
constexpr std::size_t mostOutputBytes = 2000;

Mark markOf(Severity severity)
{
    return std::array{Mark::Low, Mark::Medium, Mark::High}.at(std::size_t(severity));
}

Strings linksTo(std::span<const EntryId> rows)
{
    constexpr std::size_t mostLinks = 12;
    Strings links;
    for (const EntryId row : rows.first(std::min(rows.size(), mostLinks)))
        links.push_back(std::to_string(number(row)));
    return links;
}

std::string utcTime(Timestamp time)
{
    return formatClockTime(time, Zone::Utc) + " UTC";
}

class ReportWriter {
public:
    ReportWriter(Store &store, const Story &story, Document &document)
        : m_trail(trailOf(store))
        , m_story(story)
        , m_document(document)
    {
    }

    void writeFacts()
    {
        const SessionSummary &summary = m_story.summary;
        std::vector<std::pair<std::string, std::string>> facts{
            {"Session", summary.id},
            {"Agent", titleOfAgent(summary.agent)},
            {"Project", summary.project.value_or("")},
            {"Time", utcTime(summary.start) + ", for " + formatLength(summary)},
            {"In all", describeCounts(summary)}};
        std::erase_if(facts, [](const auto &fact) { return fact.second.empty(); });
        m_document.facts(facts);
    }

    void writeFindings()
    {
        m_document.heading("Findings");
        if (m_story.findings.empty())
            m_document.line({.text = "None."});
        for (const Finding &finding : m_story.findings) {
            const Document::Line line{.text = finding.summary + '.',
                                      .badge = std::string(nameOf(finding.severity)),
                                      .mark = markOf(finding.severity),
                                      .links = linksTo(finding.rows)};
            m_document.line(line);
            if (finding.review)
                m_document.block(describeNote(*finding.review, Zone::Utc), Mark::Reply);
        }
    }

    Result<> writeSteps(const std::vector<int> &steps)
    {
        for (const int index : steps) {
            const StoryStep &step = m_story.steps[index];
            const std::string time = formatClockTime(step.time, Zone::Utc);
            Document::Line line{
                .lead = time.substr(time.find(' ') + 1), .label = step.tool, .text = step.text};
            if (step.type == StoryStep::Type::Row) {
                TW_TRY(writeRow(step, std::move(line)));
                continue;
            }
            m_document.beginGroup(line, step.type == StoryStep::Type::Subagent);
            TW_TRY(writeSteps(step.children));
            m_document.endGroup();
        }
        return {};
    }

    Result<> writeTouched(const Touched &touched)
    {
        for (std::size_t i = 0; i < Touched::titles.size(); ++i) {
            const std::vector<Touched::Item> &items = touched.items(Touched::Group(i));
            if (!items.empty())
                m_document.heading(Touched::titles.at(i));
            for (const Touched::Item &item : items) {
                const Document::Line line{.text = item.name, .isCode = true, .links = linksTo(item.rows)};
                Strings diffs;
                const bool isChanged = Touched::Group(i) == Touched::Group::ChangedFiles;
                TW_TRY(m_trail->each(isChanged ? item.rows : std::vector<EntryId>(), [&](const Entry &call) {
                    if (const std::optional<std::string> diff = diffOfFile(call, item.name))
                        diffs.push_back(shortened(withContext(*diff, 3), mostTextBytes));
                    return Result<>();
                }));
                if (diffs.empty()) {
                    m_document.line(line);
                    continue;
                }
                m_document.beginGroup(line, false);
                m_document.diff(joined(diffs, "@@\n"));
                m_document.endGroup();
            }
        }
        return {};
    }

private:
    Result<> writeRow(const StoryStep &step, Document::Line line)
    {
        line.anchor = std::to_string(number(step.row));
        const bool isSpeech = step.kind == Kind::Prompt || step.kind == Kind::Reply;
        if (isSpeech) {
            line.label = step.kind == Kind::Prompt ? "Prompt" : "Reply";
            line.mark = step.kind == Kind::Prompt ? Mark::Prompt : Mark::Reply;
            line.text.clear();
        } else if (step.kind == Kind::Call) {
            line.isCode = true;
            line.badge = badgeOf(step);
            line.mark = step.severity > Severity::Low ? markOf(*step.severity)
                        : step.standsOut()            ? Mark::Medium
                                                      : Mark::None;
        }
        if (step.children.empty())
            m_document.line(line);
        else
            m_document.beginGroup(line, true);
        if (isSpeech || step.standsOut()) {
            TW_ASSIGN(const Entry row, m_trail->entry(step.row));
            const std::string text =
                isSpeech ? shortened(textOfEvent(row), mostTextBytes) : detailsOf(row, step);
            if (!text.empty())
                m_document.block(text, isSpeech ? line.mark : Mark::None);
        }
        for (const Note &note : m_story.notes) {
            if (note.row == step.row)
                m_document.block(describeNote(note, Zone::Utc), Mark::Reply);
        }
        TW_TRY(writeSteps(step.children));
        if (!step.children.empty())
            m_document.endGroup();
        return {};
    }

    static std::string badgeOf(const StoryStep &step)
    {
        Strings words;
        if (step.severity)
            words.push_back(std::string(nameOf(*step.severity)) + " finding");
        if (step.status != Status::Ok && step.status != Status::NoResult)
            words.emplace_back(nameOf(step.status));
        return joined(words, ", ");
    }

    /// A result is left out: it is what most often holds private data, and a report is made to be passed on.
    static std::string detailsOf(const Entry &call, const StoryStep &step)
    {
        Strings parts;
        if (const std::optional<std::string> command = commandLineOf(valueOf(call.input));
            command && (trimmed(*command) != step.text || contains(step.text, "\n")))
            parts.push_back(shortened(*command, mostOutputBytes));
        const OptionalText &cause = call.status == Status::Denied && call.reason ? call.reason : call.error;
        if (cause)
            parts.push_back(shortened(trimmed(*cause), mostOutputBytes));
        return joined(parts, "\n\n");
    }

    const std::unique_ptr<Trail> m_trail;
    const Story &m_story;
    Document &m_document;
};

} // namespace

Result<std::string> reportText(Store &store, const Story &story, const Touched &touched,
                               const std::string &path)
{
    TW_ASSIGN(const Checkpoint checkpoint, Ledger(store).end());
    const std::unique_ptr<Document> document = Document::forPath(path, titleOf(story.summary));
    ReportWriter writer(store, story, *document);
    writer.writeFacts();
    writer.writeFindings();
    document->heading("What happened");
    TW_TRY(writer.writeSteps(story.top));
    TW_TRY(writer.writeTouched(touched));
    document->heading("Checkpoint");
    document->line(
        {.text =
             "Toolwarden " TOOLWARDEN_VERSION " wrote this at " + utcTime(now())
             + ". Its times are in UTC. On the same store, this shows whether any row has changed since:"});
    document->block("toolwarden audit verify --checkpoint " + checkpoint.toString());
    return document->finish();
}

} // namespace tw
