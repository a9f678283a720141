#pragma once

#include "ui/widgets/banner.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Tells of waiting calls in a window. A dialog blocks its window, so one that is open gets a notice of its
/// own.
class ApprovalNotice : public Banner {
    Q_OBJECT

public:
    explicit ApprovalNotice(Workspace &workspace);

    /// The banner stays away while the calls themselves are shown.
    void setQuiet(bool quiet);

    /// Shows the waiting calls above the dialog that is open. False if none is.
    static bool reviewOverDialog(Workspace &workspace, EntryId call = {});

Q_SIGNALS:
    void reviewRequested();

private:
    void refresh();

    Workspace &m_workspace;
    bool m_isQuiet = false;
};

} // namespace tw::ui
