#pragma once

#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/workspace/workspace.h"

namespace tw::ui {

/// The mode and the answer for unmatched calls, with a sentence on what they mean together.
class SettingsBar : public Card {
    Q_OBJECT

public:
    explicit SettingsBar(Workspace &workspace);

private:
    void refresh();
    void change(const Settings &after, const QString &undoText, const QString &acceptText);

    Workspace &m_workspace;
    SegmentedControl *m_mode;
    SegmentedControl *m_unmatched;
    Label *m_meaning = new Label({}, Tone::Neutral);
};

} // namespace tw::ui
