#pragma once

#include "ui/session/session.h"
#include "ui/widgets/banner.h"

namespace tw::ui {

/// Says on every page that nothing is being blocked, from the switch to observe mode until it is dismissed.
class ObserveNotice : public Banner {
    Q_OBJECT

public:
    explicit ObserveNotice(Session &session);

private:
    void follow(Mode mode);

    Mode m_mode = Mode::Enforce;
};

} // namespace tw::ui
