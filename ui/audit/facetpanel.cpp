#include "ui/audit/facetpanel.h"

#include "core/base/unicode.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

#include <QListView>
#include <QShortcut>

#include <span>

namespace tw::ui {
namespace {

constexpr int facetTermRole = Qt::UserRole + 100;
constexpr int facetExpandRole = Qt::UserRole + 101;
constexpr std::size_t valuesAtFirst = 5;

} // namespace

FacetPanel::FacetPanel()
    : m_model(0, 1)
{
    auto *list = new QListView;
    list->setObjectName("facets");
    list->setAccessibleName(tr("Commonest values"));
    list->setModel(&m_model);
    list->setItemDelegate(new CellDelegate(list));
    list->setFrameShape(QFrame::NoFrame);
    list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list->setSelectionMode(QAbstractItemView::NoSelection);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setUniformItemSizes(true);
    list->viewport()->setCursor(Qt::PointingHandCursor);
    setLayout(withMargins(column({list}), 3));
    setFixedWidth(fontMetrics().horizontalAdvance(QString(22, u'0')));

    connect(list, &QListView::clicked, this, &FacetPanel::choose);
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Space})
        new QShortcut(
            key, list, this, [this, list] { choose(list->currentIndex()); }, Qt::WidgetShortcut);
}

void FacetPanel::setOverview(const Overview &overview)
{
    m_facets = overview.facets;
    rebuild();
}

void FacetPanel::rebuild()
{
    // Rows are replaced in place, so the list does not jump while counts are still coming in.
    int rows = 0;
    const auto add = [&](const QString &text) {
        auto *item = new QStandardItem(text);
        m_model.setItem(rows++, item);
        return item;
    };
    for (const auto &[field, values] : m_facets) {
        if (values.empty())
            continue;
        QStandardItem *title = add(sentence(nameOf(field)).chopped(1));
        title->setData(true, HeadingRole);
        title->setData(true, MutedRole);
        title->setEnabled(false);
        const std::size_t count = m_expanded.contains(int(field)) || values.size() <= valuesAtFirst + 1
                                      ? values.size()
                                      : valuesAtFirst;
        for (const auto &[value, matches] : std::span(values).first(count)) {
            QStandardItem *item =
                add(field == queryField("status") ? shown(value).replace(u'_', u' ') : shown(value));
            item->setData(shown(grouped(matches)), TrailingTextRole);
            item->setData(toQString(fieldTerm(field, value)), facetTermRole);
            item->setAccessibleDescription(shown(counted(matches, "call")));
            item->setToolTip(asToolTip(item->text()));
        }
        if (count < values.size()) {
            QStandardItem *more = add(tr("More…"));
            more->setData(true, MutedRole);
            more->setData(int(field), facetExpandRole);
        }
    }
    m_model.setRowCount(rows);
}

void FacetPanel::choose(const QModelIndex &index)
{
    if (const QVariant term = index.data(facetTermRole); term.isValid()) {
        Q_EMIT narrowRequested(term.toString());
    } else if (const QVariant field = index.data(facetExpandRole); field.isValid()) {
        m_expanded.insert(field.toInt());
        rebuild();
    }
}

} // namespace tw::ui
