#pragma once

#include "core/audit/entry.h"

#include <QFont>
#include <QIcon>
#include <QPalette>

namespace tw::ui {

enum class Theme { System, Light, Dark };

/// Sets the application's style and palette.
void applyTheme(Theme theme);
QPalette paletteFor(bool dark);

/// What a colour means. This file alone says which colour that is.
enum class Tone { Neutral, Accent, Good, Bad, Warning };

Tone toneOf(Action action);
Tone toneOf(Status status);

bool isDark(const QPalette &palette);
QColor blend(const QColor &from, const QColor &to, float share);

/// For text and icons; legible on the base, the window and the tone's own tint.
QColor ink(Tone tone, const QPalette &palette);
/// For the background of a pill or a banner.
QColor tint(Tone tone, const QPalette &palette);
/// For bars and other solid marks.
QColor solid(Tone tone, const QPalette &palette);
QColor hairline(const QPalette &palette);
QColor controlBorder(const QPalette &palette);
QColor selectionFill(const QPalette &palette);
QColor matchFill(const QPalette &palette);

QFont scaledFont(QFont font, qreal factor, QFont::Weight weight = QFont::Normal);
QFont codeFont(const QFont &beside);

/// An icon from the resources that takes its colour from the palette each time it is drawn.
QIcon icon(const char *name, Tone tone = Tone::Neutral);

} // namespace tw::ui
