#pragma once

#include "ui/workspace/workspace.h"

#include <QMenu>
#include <QSystemTrayIcon>

namespace tw::ui {

/// With the number of waiting calls on it.
class TrayIcon : public QSystemTrayIcon {
    Q_OBJECT

public:
    explicit TrayIcon(Workspace &workspace);

Q_SIGNALS:
    void openRequested();
    void quitRequested();

private:
    void showCount(int count);

    QMenu m_menu;
};

} // namespace tw::ui
