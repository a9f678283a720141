#pragma once

#include "core/base/result.h"
#include "core/base/strings.h"
#include "core/base/unicode.h"

#include <QStringList>

// Recorded and imported text reaches widgets only through these, so that none is taken for markup.

namespace tw::ui {

/// On one line, with control and invisible characters spelt out, and of bounded length.
QString shown(std::string_view text);
/// Likewise, with ~ for the home folder.
QString shownPath(std::string_view path);
/// Likewise, only its last name.
QString shownFolderName(std::string_view path);
/// Likewise, but with its line breaks and at full length.
QString shownLines(std::string_view text);
/// With a capital and a full stop, for a banner.
QString sentence(std::string_view message);

/// Tooltips always guess at markup, so the text is escaped and wrapped in some.
QString asToolTip(const QString &text);
QString asMenuText(const QString &text);

/// Unchanged, for an editor.
QStringList toQStrings(const Strings &texts);
Strings toStrings(const QStringList &texts);

} // namespace tw::ui
