#pragma once

#include "core/audit/entryeffects.h"
#include "ui/entries/entrymodel.h"
#include "ui/widgets/celldelegate.h"
#include "ui/widgets/factsview.h"

// How one entry reads in each column.

namespace tw::ui {

QVariant cellData(const EntryRow &row, EntryModel::Column column, int role, Zone zone,
                  const QStringList &marks);
QList<EntryModel::Filter> cellFilters(const EntryRow &row, EntryModel::Column column);
Qt::Alignment alignmentOf(EntryModel::Column column);

/// "no result" for no_result.
QString statusText(Status status);

/// The first few, the rarest kinds first.
FactsView::Facts factsOfEffects(Effects effects);

} // namespace tw::ui
