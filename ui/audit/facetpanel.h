#pragma once

#include "core/audit/tally.h"
#include "ui/widgets/controls.h"

#include <QStandardItemModel>

namespace tw::ui {

/// The commonest values among the matches, with counts. Choosing one narrows the search to it.
class FacetPanel : public Card {
    Q_OBJECT

public:
    FacetPanel();

    void setOverview(const Overview &overview);

Q_SIGNALS:
    void narrowRequested(const QString &term);

private:
    void rebuild();
    void choose(const QModelIndex &index);

    std::vector<Overview::Facet> m_facets;
    QSet<int> m_expanded;
    QStandardItemModel m_model;
};

} // namespace tw::ui
