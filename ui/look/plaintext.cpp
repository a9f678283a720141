#include "ui/look/plaintext.h"

#include "core/base/unicode.h"
#include "core/platform/system.h"

using namespace Qt::StringLiterals;

#include <QDir>

namespace tw::ui {

QString shown(std::string_view text)
{
    return toQString(visible(shortened(text, 2000)));
}

QString shownPath(std::string_view path)
{
    const std::string home = homeFolder() + '/';
    return path.starts_with(home) ? shown("~/" + std::string(path.substr(home.size()))) : shown(path);
}

QString shownFolderName(std::string_view path)
{
    return shown(path.substr(path.rfind('/') + 1));
}

QString shownLines(std::string_view text)
{
    return toQString(visible(text, LineBreaks::Keep));
}

QString sentence(std::string_view message)
{
    QString text = shown(message);
    if (!text.isEmpty())
        text[0] = text[0].toUpper();
    return text.endsWith(u'.') || text.endsWith(u'?') ? text : text + u'.';
}

QString asToolTip(const QString &text)
{
    if (text.isEmpty())
        return {};
    return u"<p style='white-space: %1'>%2</p>"_s.arg(text.size() < 80 ? u"pre"_s : u"pre-wrap"_s,
                                                      text.left(2000).toHtmlEscaped());
}

QString asMenuText(const QString &text)
{
    QString label = text.size() > 48 ? text.left(47) + u'…' : text;
    return label.replace(u'&', u"&&"_s).replace(u'\t', u' ');
}

QStringList toQStrings(const Strings &texts)
{
    QStringList list;
    for (const std::string &text : texts)
        list.append(toQString(text));
    return list;
}

Strings toStrings(const QStringList &texts)
{
    Strings list;
    for (const QString &text : texts)
        list.push_back(text.toStdString());
    return list;
}

} // namespace tw::ui
