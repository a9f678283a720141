#include "core/base/unicode.h"
#include "core/sessions/document.h"

namespace tw {
namespace {

/// More backticks than the text has in a row.
std::string fenceFor(std::string_view text, std::size_t shortest)
{
    std::size_t run = 0;
    for (const char c : text) {
        run = c == '`' ? run + 1 : 0;
        shortest = std::max(shortest, run + 1);
    }
    return std::string(shortest, '`');
}

std::string asCode(std::string_view text)
{
    const std::string line = visible(text);
    const std::string fence = fenceFor(line, 1);
    return fence.size() == 1 ? fence + line + fence : fence + ' ' + line + ' ' + fence;
}

/// Renderers make a link even of a bare address, so whatever could be markup or one goes into a code span.
std::string inMarkdown(std::string_view text)
{
    const bool isPlain = text.find_first_of("\\`*_[]<>&#|~@$") == std::string_view::npos
                         && !contains(text, "://") && !contains(lowered(text), "www.")
                         && text.find_first_of("-+=") != 0;
    return isPlain ? visible(text) : asCode(text);
}

class MarkdownDocument final : public Document {
public:
    explicit MarkdownDocument(std::string_view title)
        : m_text("# " + inMarkdown(title) + "\n\n")
    {
    }

    void heading(std::string_view text) override { m_text += "\n## " + inMarkdown(text) + "\n\n"; }

    void facts(const std::vector<std::pair<std::string, std::string>> &facts) override
    {
        for (const auto &[name, value] : facts)
            line({.label = name + ':', .text = value});
    }

    void line(const Line &line) override
    {
        m_text += m_indent + '-';
        const auto add = [&](const std::string &text, const std::string &written) {
            m_text += text.empty() ? "" : ' ' + written;
        };
        add(line.lead, inMarkdown(line.lead));
        add(line.badge, "**[" + inMarkdown(line.badge) + "]**");
        add(line.label, "**" + inMarkdown(line.label) + "**");
        add(line.text, line.isCode ? asCode(line.text) : inMarkdown(line.text));
        const std::string rows = line.links.empty() ? line.anchor : joined(line.links, ", ");
        add(rows, (line.links.size() > 1 ? "(rows " : "(row ") + inMarkdown(rows) + ')');
        m_text += '\n';
    }

    void block(std::string_view text, Mark) override { addFenced(text, "text"); }
    void diff(std::string_view text) override { addFenced(text, "diff"); }

    void beginGroup(const Line &first, bool) override
    {
        line(first);
        m_indent += "  ";
    }

    void endGroup() override { m_indent.resize(m_indent.size() - 2); }

    std::string finish() override { return std::move(m_text); }

private:
    void addFenced(std::string_view text, const char *language)
    {
        const std::string lines = visible(text, LineBreaks::Keep);
        const std::string fence = fenceFor(lines, 3);
        const std::string indent = m_indent + "  ";
        m_text += indent + fence + language + '\n';
        for (std::string_view each : splitLines(lines))
            m_text.append(indent)
                .append(each.substr(0, each.size() - (each.ends_with('\r') ? 1 : 0)))
                .append("\n");
        m_text += indent + fence + '\n';
    }

    std::string m_text;
    std::string m_indent;
};

} // namespace

std::unique_ptr<Document> markdownDocument(std::string_view title)
{
    return std::make_unique<MarkdownDocument>(title);
}

} // namespace tw
