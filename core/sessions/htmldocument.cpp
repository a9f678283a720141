#include "core/base/resources.h"
#include "core/base/unicode.h"
#include "core/sessions/document.h"

namespace tw {
namespace {

std::string inHtml(std::string_view text, LineBreaks lineBreaks = LineBreaks::Escape)
{
    return toQString(visible(text, lineBreaks)).toHtmlEscaped().toStdString();
}

std::string classOf(Document::Mark mark)
{
    constexpr std::array names{"", "prompt", "reply", "low", "medium", "high"};
    return mark == Document::Mark::None ? "" : std::string(" class=\"") + names.at(std::size_t(mark)) + '"';
}

class HtmlDocument final : public Document {
public:
    explicit HtmlDocument(std::string_view title)
    {
        m_text = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                 "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                 "'unsafe-inline'\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width\">\n";
        m_text += element("title", inHtml(title)) + element("style", resourceText("report.css"))
                  + element("h1", inHtml(title));
    }

    void heading(std::string_view text) override { m_text += element("h2", inHtml(text)); }

    void facts(const std::vector<std::pair<std::string, std::string>> &facts) override
    {
        std::string list;
        for (const auto &[name, value] : facts)
            list += element("dt", inHtml(name)) + element("dd", inHtml(value));
        m_text += element("dl", list);
    }

    void line(const Line &line) override { m_text += lineAs("p", line); }

    void block(std::string_view text, Mark mark) override
    {
        m_text += element("pre", inHtml(text, LineBreaks::Keep), classOf(mark));
    }

    void diff(std::string_view text) override
    {
        std::string lines;
        for (const std::string_view each : splitLines(text)) {
            const std::string escaped = inHtml(each, LineBreaks::Keep);
            lines += each.starts_with('+')   ? element("ins", escaped)
                     : each.starts_with('-') ? element("del", escaped)
                                             : escaped + '\n';
        }
        m_text += element("pre", lines);
    }

    void beginGroup(const Line &line, bool isOpen) override
    {
        m_text += (isOpen ? "<details open>" : "<details>") + lineAs("summary", line);
    }

    void endGroup() override { m_text += "</details>\n"; }

    std::string finish() override { return std::move(m_text) + "</html>\n"; }

private:
    static std::string element(const std::string &tag, std::string_view html,
                               const std::string &attributes = {})
    {
        return '<' + tag + attributes + '>' + std::string(html) + "</" + tag + ">\n";
    }

    static std::string lineAs(const std::string &tag, const Line &line)
    {
        std::string html;
        const auto add = [&](const char *part, const std::string &text, const char *attributes = "") {
            html += text.empty() ? "" : element(part, inHtml(text), attributes);
        };
        add("span", line.lead, " class=\"lead\"");
        add("span", line.badge, " class=\"badge\"");
        add("b", line.label);
        add(line.isCode ? "code" : "span", line.text);
        for (const std::string &row : line.links)
            html += element("a", '#' + inHtml(row), " href=\"#row-" + inHtml(row) + '"');
        return element(tag, html,
                       classOf(line.mark)
                           + (line.anchor.empty() ? "" : " id=\"row-" + inHtml(line.anchor) + '"'));
    }

    std::string m_text;
};

} // namespace

std::unique_ptr<Document> htmlDocument(std::string_view title)
{
    return std::make_unique<HtmlDocument>(title);
}

} // namespace tw
