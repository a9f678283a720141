#include "ui/shell/observenotice.h"

namespace tw::ui {

ObserveNotice::ObserveNotice(Workspace &workspace)
    : Banner("observeNotice")
{
    connect(&workspace, &Workspace::rulesChanged, this,
            [this, &workspace] { follow(workspace.rules().settings.mode); });
    // Until it has a parent, it would show as a window of its own.
    QMetaObject::invokeMethod(
        this, [this, &workspace] { follow(workspace.rules().settings.mode); }, Qt::QueuedConnection);
}

void ObserveNotice::follow(Mode mode)
{
    if (std::exchange(m_mode, mode) == mode)
        return;
    if (mode == Mode::Observe)
        showMessage(Tone::Warning, tr("In observe mode, calls are recorded but nothing is blocked or held."));
    else
        hide();
}

} // namespace tw::ui
