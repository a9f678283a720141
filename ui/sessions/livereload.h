#pragma once

#include "ui/workspace/workspace.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

namespace tw::ui {

/// Says when a widget that shows a part of the trail should load again: while it is visible, once the last
/// load has ended, and seldom enough that loading takes a small part of the time.
class LiveReload : public QObject {
    Q_OBJECT

public:
    LiveReload(Workspace &workspace, QWidget &widget);

    void started();
    void finished();

Q_SIGNALS:
    void due();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void askIfDue();

    QWidget &m_widget;
    QTimer m_pause;
    QElapsedTimer m_loading;
    bool m_isBehind = false;
};

} // namespace tw::ui
