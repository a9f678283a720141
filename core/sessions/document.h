#pragma once

#include "core/base/result.h"
#include "core/base/strings.h"

#include <memory>

namespace tw {

/// A report being written as HTML or Markdown. Every text that it is given stays text: none becomes markup, a
/// link or an image.
class Document {
public:
    /// What a line or a block is, which HTML shows by colour.
    enum class Mark { None, Prompt, Reply, Low, Medium, High };

    struct Line {
        std::string anchor;
        std::string lead; ///< Such as a time.
        std::string label;
        std::string text;
        bool isCode = false;
        std::string badge;
        Mark mark = Mark::None;
        Strings links; ///< The anchors of lines, which are numbers of rows.
    };

    /// By the file's ending: Markdown for .md and .markdown, and otherwise HTML.
    static std::unique_ptr<Document> forPath(std::string_view path, std::string_view title);
    static bool isUsualEnding(std::string_view path);

    virtual ~Document() = default;

    virtual void heading(std::string_view text) = 0;
    virtual void facts(const std::vector<std::pair<std::string, std::string>> &facts) = 0;
    virtual void line(const Line &line) = 0;
    /// Belongs to the line before it.
    virtual void block(std::string_view text, Mark mark = Mark::None) = 0;
    virtual void diff(std::string_view text) = 0;
    /// What comes until endGroup() is under this line, and folded away unless it `isOpen`.
    virtual void beginGroup(const Line &line, bool isOpen) = 0;
    virtual void endGroup() = 0;

    virtual std::string finish() = 0;
};

std::unique_ptr<Document> htmlDocument(std::string_view title);
std::unique_ptr<Document> markdownDocument(std::string_view title);

inline bool Document::isUsualEnding(std::string_view path)
{
    return isOneOf(lowered(path.substr(path.rfind('.') + 1)), {"html", "htm", "md", "markdown"});
}

inline std::unique_ptr<Document> Document::forPath(std::string_view path, std::string_view title)
{
    const std::string name = lowered(path);
    return name.ends_with(".md") || name.ends_with(".markdown") ? markdownDocument(title)
                                                                : htmlDocument(title);
}

} // namespace tw
