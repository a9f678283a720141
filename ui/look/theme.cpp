#include "ui/look/theme.h"

#include "ui/look/flatstyle.h"

#include <QApplication>
#include <QFontDatabase>
#include <QToolTip>

namespace tw::ui {

void applyTheme(Theme theme)
{
    // The desktop's palette is only there to be read until the first one is set.
    static const bool desktopIsDark = isDark(QApplication::palette());
    if (!qobject_cast<FlatStyle *>(QApplication::style()))
        QApplication::setStyle(new FlatStyle);
    const QPalette palette = paletteFor(theme == Theme::System ? desktopIsDark : theme == Theme::Dark);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

QPalette paletteFor(bool dark)
{
    const QColor window(dark ? 0x1b1d22 : 0xf4f5f7);
    const QColor base(dark ? 0x23262d : 0xffffff);
    const QColor text(dark ? 0xe6e8ec : 0x1c2028);
    const QColor button = dark ? blend(base, text, 0.06F) : base;
    const QColor accent(dark ? 0x3f6cdb : 0x2f5fd0);

    QPalette palette(button, window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(base, text, 0.4F));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::PlaceholderText, blend(base, text, 0.55F));
    palette.setColor(QPalette::Highlight, accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, ink(Tone::Accent, palette));
    return palette;
}

Tone toneOf(Action action)
{
    return action == Action::Allow ? Tone::Good : action == Action::Deny ? Tone::Bad : Tone::Warning;
}

Tone toneOf(Status status)
{
    using enum Tone;
    constexpr std::array tones{Good, Warning, Bad, Accent, Accent, Neutral};
    return tones.at(std::size_t(status));
}

bool isDark(const QPalette &palette)
{
    return palette.color(QPalette::Active, QPalette::WindowText).lightness()
           > palette.color(QPalette::Window).lightness();
}

QColor blend(const QColor &from, const QColor &to, float share)
{
    const auto mix = [share](float a, float b) { return a + (b - a) * share; };
    return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()),
                            mix(from.blueF(), to.blueF()));
}

QColor ink(Tone tone, const QPalette &palette)
{
    constexpr std::array<QRgb, 5> onLight{0x565e6c, 0x2753bd, 0x146c3a, 0xb3261e, 0x8a5200};
    constexpr std::array<QRgb, 5> onDark{0xaab1bd, 0x94b4ff, 0x6fd49a, 0xff9a90, 0xf0bb5e};
    return (isDark(palette) ? onDark : onLight).at(std::size_t(tone));
}

QColor solid(Tone tone, const QPalette &palette)
{
    constexpr std::array<QRgb, 5> colours{0x98a0ae, 0x5b86ea, 0x4cb57e, 0xe0564c, 0xeba936};
    return blend(colours.at(std::size_t(tone)), palette.color(QPalette::Base), isDark(palette) ? 0.12F : 0);
}

QColor tint(Tone tone, const QPalette &palette)
{
    return blend(palette.color(QPalette::Base), solid(tone, palette), isDark(palette) ? 0.2F : 0.16F);
}

QColor hairline(const QPalette &palette)
{
    return blend(palette.color(QPalette::Base), palette.color(QPalette::Active, QPalette::Text), 0.13F);
}

QColor controlBorder(const QPalette &palette)
{
    return blend(hairline(palette), ink(Tone::Neutral, palette), 0.2F);
}

QColor selectionFill(const QPalette &palette)
{
    return blend(palette.color(QPalette::Base), solid(Tone::Accent, palette), isDark(palette) ? 0.26F : 0.2F);
}

QColor matchFill(const QPalette &palette)
{
    return isDark(palette) ? QColor(0x6b5512) : QColor(0xffe58a);
}

QFont scaledFont(QFont font, qreal factor, QFont::Weight weight)
{
    if (font.pointSizeF() > 0)
        font.setPointSizeF(font.pointSizeF() * factor);
    else
        font.setPixelSize(qRound(font.pixelSize() * factor));
    font.setWeight(weight);
    return font;
}

QFont codeFont(const QFont &beside)
{
    QFont font = scaledFont(beside, 0.95);
    font.setFamilies(QFontDatabase::systemFont(QFontDatabase::FixedFont).families());
    font.setStyleHint(QFont::Monospace);
    return font;
}

} // namespace tw::ui
