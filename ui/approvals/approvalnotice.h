#pragma once

#include "ui/widgets/banner.h"
#include "ui/workspace/workspace.h"

class QSystemTrayIcon;

namespace tw::ui {

/// Tells of waiting calls: as a banner, in the task bar, and as a desktop notification where there is a tray.
class ApprovalNotice : public Banner {
    Q_OBJECT

public:
    explicit ApprovalNotice(Workspace &workspace);

    /// The banner stays away while the calls themselves are shown.
    void setQuiet(bool quiet);

Q_SIGNALS:
    void reviewRequested();

private:
    QString summary() const;
    void refresh();
    void notify();

    Workspace &m_workspace;
    bool m_isQuiet = false;
    EntryId m_newestTold{};
    QSystemTrayIcon *m_tray = nullptr;
};

} // namespace tw::ui
