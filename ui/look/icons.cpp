#include "ui/look/theme.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

class TintedIconEngine : public QIconEngine {
public:
    TintedIconEngine(const char *name, Tone tone)
        : m_path(u":/icons/%1.svg"_s.arg(QLatin1StringView(name)))
        , m_tone(tone)
    {
    }

    QIconEngine *clone() const override { return new TintedIconEngine(*this); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State state) override
    {
        const int side = std::min(rect.width(), rect.height());
        QRect square(0, 0, side, side);
        square.moveCenter(rect.center());
        painter->drawPixmap(square,
                            pixmap(square.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State) override
    {
        const QPalette palette = QApplication::palette();
        const QColor colour = mode == QIcon::Disabled ? palette.color(QPalette::Disabled, QPalette::Text)
                                                      : ink(m_tone, palette);
        const QString key = m_path + colour.name() + u"%1x%2"_s.arg(size.width()).arg(size.height());
        QPixmap image;
        if (size.isEmpty() || QPixmapCache::find(key, &image))
            return image;
        image = QPixmap(size);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        QSvgRenderer(m_path).render(&painter);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(image.rect(), colour);
        painter.end();
        QPixmapCache::insert(key, image);
        return image;
    }

private:
    QString m_path;
    Tone m_tone;
};

} // namespace

QIcon icon(const char *name, Tone tone)
{
    return QIcon(new TintedIconEngine(name, tone));
}

} // namespace tw::ui
