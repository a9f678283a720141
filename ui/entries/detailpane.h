#pragma once

#include "ui/entries/entrytable.h"
#include "ui/entries/sectionview.h"

#include "ui/entries/earlierrows.h"
#include "ui/widgets/factsview.h"

namespace tw::ui {

/// Everything about a view's selected entry, and what can be done with it. Hidden while there is none.
class DetailPane : public Card {
    Q_OBJECT

public:
    enum class Place { AmongCalls, AmongAdminChanges, InSession };

    DetailPane(Workspace &workspace, EntrySelection &selection, Place place);
    DetailPane(Workspace &workspace, EntryTable &table)
        : DetailPane(workspace, table.selection(),
                     table.kind() == Kind::Call ? Place::AmongCalls : Place::AmongAdminChanges)
    {
    }

private:
    void showEntry(EntryId id);
    void present();
    void presentFacts(const Entry &entry);
    void openRule();

    Workspace &m_workspace;
    const EntrySelection &m_selection;
    QList<QWidget *> m_callButtons;
    QAction *m_openSession = nullptr;
    EntryDetail m_detail;
    Label *m_title = Label::heading({}, 1.1);
    FactsView *m_facts = new FactsView("detailFacts", tr("Facts about the call"));
    QAction *m_asJson = makeAction(this, "asJson", tr("JSON"));
    QAction *m_resultAsJson = makeAction(this, "resultAsJson", tr("JSON"));
    QAction *m_openRule = makeAction(this, "openRule", {}, icon("access", Tone::Accent));
    QPushButton *m_ruleButton = buttonFor(m_openRule);
    SectionView *m_arguments = new SectionView("detailArguments", tr("Arguments"), m_asJson);
    SectionView *m_result = new SectionView("detailResult", tr("Result"), m_resultAsJson);
    EarlierRows *m_earlier = new EarlierRows(m_workspace);
    JobQueue m_jobs;
};

} // namespace tw::ui
