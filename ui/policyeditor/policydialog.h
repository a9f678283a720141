#pragma once

#include "core/insight/draft/draft.h"
#include "ui/policyeditor/conditionseditor.h"
#include "ui/policyeditor/constraintseditor.h"
#include "ui/policyeditor/lookbackseditor.h"
#include "ui/replay/replaypanel.h"
#include "ui/widgets/chipedit.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/workspace/workspace.h"

#include <QCheckBox>

#include <map>

namespace tw::ui {

/// Create Policy and Edit Policy. It saves through the session and stays open if that fails.
class PolicyDialog : public FormDialog {
    Q_OBJECT

public:
    /// Edits `existing`, or with none, creates a policy that starts as `draft`.
    PolicyDialog(QWidget *parent, Workspace &workspace, const std::optional<StoredPolicy> &existing,
                 const Policy &draft = {});

    /// Opens Create Policy on a draft, with a warning where it covers more or less than its call.
    static PolicyDialog *review(QWidget *parent, Workspace &workspace, const Draft &draft);

Q_SIGNALS:
    void saved(tw::PolicyId id);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    enum Intent { AllowCalls, DenyAll, BlockFunctions, AskFirst };

    struct Reading {
        Policy policy;
        std::vector<Error> problems;
    };

    void layOut();
    void fill(const Policy &policy);
    QWidget *templatesButton();
    void suggest();
    Reading read() const;
    Result<std::optional<Timestamp>> expiry() const;
    void refresh();
    void showSample(const Reading &reading);
    bool isFirstRestriction(const Policy &policy) const;
    /// The first of them is the policy's own.
    ChangeSet changesFor(const Policy &policy) const;
    void replay(const Reading &reading);
    Result<> save();
    void explainConflict();

    Workspace &m_workspace;
    std::optional<StoredPolicy> m_existing;
    bool m_enabled = true;
    std::optional<Timestamp> m_givenExpiry;
    bool m_triedToSave = false;
    bool m_choseProtection = false;
    Policy m_asOpened;
    std::optional<Policy> m_warnedOf; ///< As it stood when Escape was last pressed.

    QFormLayout *m_form = form({});
    QLineEdit *m_name = makeLineEdit("name", tr("Name"));
    QLineEdit *m_description = makeLineEdit("description", tr("Description"), tr("Optional"));
    SegmentedControl *m_intent;
    ChipEdit *m_callerTags = new ChipEdit("callerTags", tr("Caller tags"), tr("Any caller"));
    ChipEdit *m_targetTags = new ChipEdit("targetTags", tr("Target tags"), tr("Any target"));
    ChipEdit *m_functions = new ChipEdit("allowFunctions", tr("Functions that the action applies to"), {});
    ChipEdit *m_deniedFunctions = new ChipEdit("denyFunctions", tr("Denied functions"), tr("None"));
    ConditionsEditor *m_conditions = new ConditionsEditor({});
    LookbacksEditor *m_lookbacks = new LookbacksEditor;
    QLineEdit *m_sample = makeLineEdit("sample", tr("A sample to try"),
                                       tr("A command or a path, to see whether the conditions hold"));
    ConstraintsEditor *m_constraints;
    QLineEdit *m_expiry = makeLineEdit("expiry", tr("Expires"), tr("Never"));
    QCheckBox *m_protect =
        new QCheckBox(tr("Also keep agents away from Toolwarden's store, commands and hook settings"));
    QLineEdit *m_priority = makeLineEdit("priority", tr("Priority"));
    Banner *m_effect = new Banner("effect");
    ReplayPanel *m_replay;
    std::optional<Policy> m_replayed;

    struct Field {
        QLabel *label;
        QWidget *box;
        QWidget *editor;
        Label *error;
    };
    std::map<std::string, Field> m_fields; ///< By the JSON name that errors carry.
    JobQueue m_jobs;
};

} // namespace tw::ui
