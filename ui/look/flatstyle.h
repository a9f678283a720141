#pragma once

#include <QProxyStyle>

namespace tw::ui {

/// Fusion with flat, rounded controls and more room. Every colour comes from the palette.
class FlatStyle : public QProxyStyle {
    Q_OBJECT

public:
    FlatStyle();

    /// Set to true on the one button of a page or dialog that is filled with the accent colour.
    static constexpr const char *primaryProperty = "primary";

    void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                       const QWidget *widget) const override;
    void drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                     const QWidget *widget) const override;
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex *option, QPainter *painter,
                            const QWidget *widget) const override;
    QSize sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &size,
                           const QWidget *widget) const override;
    QRect subElementRect(SubElement element, const QStyleOption *option,
                         const QWidget *widget) const override;
    int pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const override;
    int styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                  QStyleHintReturn *data) const override;
};

/// A rounded rectangle, crisp at any scale. Either colour may be invalid, for none.
void drawRounded(QPainter &painter, const QRectF &rect, const QColor &fill, const QColor &border = {},
                 qreal radius = 6);

/// The height of buttons and fields.
int controlHeight(const QFontMetrics &metrics);

} // namespace tw::ui
