#include "ui/sessions/livereload.h"

#include <QEvent>

namespace tw::ui {

LiveReload::LiveReload(Workspace &workspace, QWidget &widget)
    : m_widget(widget)
{
    m_pause.setSingleShot(true);
    widget.installEventFilter(this);
    connect(&m_pause, &QTimer::timeout, this, &LiveReload::askIfDue);
    connect(&workspace, &Workspace::trailAdvanced, this, [this] {
        m_isBehind = true;
        askIfDue();
    });
}

void LiveReload::started()
{
    m_isBehind = false;
    m_loading.start();
}

void LiveReload::finished()
{
    m_pause.start(int(std::clamp<qint64>(4 * m_loading.elapsed(), 200, 5000)));
    m_loading.invalidate();
}

bool LiveReload::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::Show)
        m_pause.start(0);
    return false;
}

void LiveReload::askIfDue()
{
    if (m_isBehind && m_widget.isVisible() && !m_loading.isValid() && !m_pause.isActive())
        Q_EMIT due();
}

} // namespace tw::ui
