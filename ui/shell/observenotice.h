#pragma once

#include "ui/widgets/banner.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// Says on every page that nothing is being blocked, from the switch to observe mode until it is dismissed.
class ObserveNotice : public Banner {
    Q_OBJECT

public:
    explicit ObserveNotice(Workspace &workspace);

private:
    void follow(Mode mode);

    Mode m_mode = Mode::Enforce;
};

} // namespace tw::ui
