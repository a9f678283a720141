#pragma once

#include "ui/entries/calllist.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/tableview.h"

#include <QCheckBox>
#include <QComboBox>
#include <QStandardItemModel>

namespace tw::ui {

/// Replays the next baseline on the fleet's history, and publishes what was replayed.
class PublishDialog : public FormDialog {
    Q_OBJECT

public:
    PublishDialog(QWidget *parent, Workspace &workspace, const team::HubOverview &hub);

private:
    team::PublishOptions options() const;
    void plan();
    void showReplay(const Result<team::FleetReplay> &replay);
    void showCalls();

    const PublishedBaseline m_current;
    std::optional<PublishedBaseline> m_next;
    team::FleetReplay m_replay;
    QComboBox *m_source = new QComboBox;
    QComboBox *m_group = new QComboBox;
    QComboBox *m_sharing = new QComboBox;
    QCheckBox *m_observes = new QCheckBox(tr("Only &observe: record what it would stop, and stop nothing"));
    Banner *m_warning = new Banner("publishWarning");
    Label *m_plan = Label::note();
    Label *m_summary = new Label;
    QStandardItemModel m_rows{0, 7};
    TableView *m_table = new TableView("fleetReplay", tr("Calls that differ, by machine"), &m_rows);
    CallList *m_calls;
    JobQueue m_jobs;
};

} // namespace tw::ui
