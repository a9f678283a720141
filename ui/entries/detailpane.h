#pragma once

#include "ui/entries/entrytable.h"
#include "ui/entries/sectionview.h"

#include "ui/widgets/factsview.h"

namespace tw::ui {

/// Everything about a table's selected entry, and what can be done with it. Hidden while there is none.
class DetailPane : public Card {
    Q_OBJECT

public:
    DetailPane(Workspace &workspace, EntryTable &table);

private:
    void showEntry(EntryId id);
    void present();
    void presentFacts(const Entry &entry);
    void openRule();

    Workspace &m_workspace;
    const EntryModel &m_model;
    EntryId m_id{};
    EntryDetail m_detail;
    Label *m_title = Label::heading({}, 1.1);
    FactsView *m_facts = new FactsView("detailFacts", tr("Facts about the call"));
    QAction *m_asJson = makeAction(this, "asJson", tr("JSON"));
    QAction *m_openRule = makeAction(this, "openRule", {}, icon("access", Tone::Accent));
    QPushButton *m_ruleButton = buttonFor(m_openRule);
    SectionView *m_arguments = new SectionView("detailArguments", tr("Arguments"), m_asJson);
    SectionView *m_result = new SectionView("detailResult", tr("Result"));
    JobQueue m_jobs;
};

} // namespace tw::ui
