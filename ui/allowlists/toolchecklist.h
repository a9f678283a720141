#pragma once

#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"

#include <QStandardItemModel>

namespace tw::ui {

/// Tools to tick: those that a list allows, those seen in the audit trail, and any that are typed.
class ToolChecklist : public Card {
    Q_OBJECT

public:
    ToolChecklist();

    void setAllowed(const Strings &tools);
    void setSeen(const Strings &tools);
    /// Forgets tools that were unticked, which stay listed until then.
    void forgetUnticked() { m_unticked.clear(); }

Q_SIGNALS:
    void edited(const tw::Strings &tools);

private:
    void rebuild();
    void toggle(const QStandardItem *item);
    void addTyped();

    Strings m_allowed;
    Strings m_seen;
    Strings m_unticked;
    bool m_updating = false;
    QStandardItemModel m_model;
    Label *m_count = new Label({}, Tone::Neutral);
    QLineEdit *m_input = makeLineEdit("toolInput", tr("Filter the tools, or type one to add"),
                                      tr("Filter, or type a tool or server/tool"));
    QAction *m_add = makeAction(this, "addTool", tr("Add"), icon("add"));
};

} // namespace tw::ui
