#include "ui/policies/policymodel.h"

#include "core/rules/packs.h"
#include "core/rules/wording.h"
#include "ui/look/plaintext.h"
#include "ui/policies/policycells.h"
#include "ui/widgets/celldelegate.h"

#include <QCoreApplication>
#include <QMimeData>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

bool mentions(const Policy &policy, const Strings &foldedWords)
{
    Strings texts{policy.name, policy.description, describeRequirements(policy)};
    for (const Condition &condition : policy.when) {
        for (const json::Value &value : condition.values())
            texts.emplace_back(value.text());
    }
    for (const Strings *list :
         {&policy.callerTags, &policy.targetTags, &policy.allowFunctions, &policy.denyFunctions})
        texts.insert(texts.end(), list->begin(), list->end());
    const std::string text = foldCase(joined(texts, "\n"));
    return std::ranges::all_of(foldedWords,
                               [&](const std::string &word) { return tw::contains(text, word); });
}

bool isSwitchedOn(const StoredPolicy *stored)
{
    return stored->rule.enabled;
}

} // namespace

PolicyModel::PolicyModel(Workspace &workspace, const PolicyReview &review)
    : m_workspace(workspace)
    , m_review(review)
{
    const auto takePolicies = [this] {
        beginResetModel();
        m_policies = m_workspace.rules().policies;
        m_rows = wantedRows();
        endResetModel();
    };
    connect(&review, &PolicyReview::changed, this, &PolicyModel::showReview);
    connect(&workspace, &Workspace::rulesChanged, this, takePolicies);
    takePolicies();
}

void PolicyModel::setFilter(const QString &text, Filter filter)
{
    m_words = text.simplified().split(u' ', Qt::SkipEmptyParts);
    m_filter = filter;
    rebuild();
}

void PolicyModel::setGrouped(bool isGrouped)
{
    m_isGrouped = isGrouped;
    rebuild();
}

void PolicyModel::setUnfolded(const std::string &group, bool isUnfolded)
{
    if (isUnfolded)
        m_unfolded.insert(group);
    else
        m_unfolded.erase(group);
    rebuild();
}

void PolicyModel::sort(int column, Qt::SortOrder order)
{
    m_sortColumn = column;
    m_sortOrder = order;
    rebuild();
}

void PolicyModel::sortPolicies(std::vector<const StoredPolicy *> &policies) const
{
    if (m_sortColumn == Priority) {
        if (m_sortOrder == Qt::AscendingOrder)
            std::ranges::reverse(policies);
        return;
    }
    std::map<const StoredPolicy *, std::pair<std::int64_t, QString>> keys;
    for (const StoredPolicy *stored : policies) {
        keys[stored] = {
            m_sortColumn == HitCount ? m_review.hitsOf(stored->rule.name).value_or(Hits()).count : 0,
            policyCell(stored->rule, {}, m_sortColumn, Qt::DisplayRole, {}).toString().toCaseFolded()};
    }
    std::ranges::stable_sort(policies, [&](const StoredPolicy *a, const StoredPolicy *b) {
        return m_sortOrder == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
    });
}

std::vector<PolicyModel::Row> PolicyModel::wantedRows()
{
    std::vector<const StoredPolicy *> matching;
    m_counts = {};
    Strings words = toStrings(m_words);
    std::ranges::transform(words, words.begin(), foldCase);
    for (const StoredPolicy &stored : m_policies) {
        if (!words.empty() && !mentions(stored.rule, words))
            continue;
        for (const Filter passed : {All, Filter(Allowing + int(stored.rule.action)), Flagged}) {
            if (passed == Flagged && m_review.flawsOf(stored.rule.name).empty())
                continue;
            ++m_counts.at(passed);
            if (passed == m_filter)
                matching.push_back(&stored);
        }
    }
    sortPolicies(matching);

    // A group stands where its first policy would.
    std::vector<Row> groups;
    std::map<std::string, std::size_t> places;
    for (const StoredPolicy *stored : matching) {
        const auto [place, isNew] =
            places.try_emplace(m_isGrouped ? groupOf(stored->rule) : "", groups.size());
        if (isNew)
            groups.push_back({{}, place->first});
        groups[place->second].policies.push_back(stored);
    }
    std::vector<Row> rows;
    for (const Row &group : groups) {
        if (m_isGrouped)
            rows.push_back(group);
        if (!m_isGrouped || isUnfolded(*group.heading))
            std::ranges::transform(group.policies, std::back_inserter(rows),
                                   [](const StoredPolicy *stored) { return Row{{stored}}; });
    }
    return rows;
}

void PolicyModel::rebuild()
{
    beginResetModel();
    m_rows = wantedRows();
    endResetModel();
}

void PolicyModel::showReview()
{
    if (wantedRows() != m_rows)
        rebuild();
    else if (!m_rows.empty())
        Q_EMIT dataChanged(index(0, Name), index(rowCount() - 1, HitCount));
    Q_EMIT reviewed();
}

QVariant PolicyModel::hitData(const Row &row, int role) const
{
    Hits all;
    for (const StoredPolicy *stored : row.policies) {
        const std::optional<Hits> hits = m_review.hitsOf(stored->rule.name);
        if (!hits)
            return role == Qt::DisplayRole ? u"…"_s : QVariant();
        all = {all.count + hits->count, std::max(all.last, hits->last)};
    }
    if (role == Qt::DisplayRole)
        return shown(grouped(all.count));
    if (role == MutedRole)
        return all.count == 0;
    if (role == Qt::ToolTipRole && all.last)
        return tr("The last was on %1")
            .arg(shown(formatClockTime(*all.last, m_workspace.preferences().zone())));
    return role == SecondLineRole && all.last ? shown(formatAge(*all.last)) : QVariant();
}

QVariant PolicyModel::headingData(const Row &row, int column, int role) const
{
    if (role == HeadingRole || role == SwitchRole)
        return column == (role == HeadingRole ? Name : Enabled);
    if (role == Qt::CheckStateRole && column == Enabled)
        return std::ranges::all_of(row.policies, isSwitchedOn) ? Qt::Checked : Qt::Unchecked;
    if (role == MutedRole)
        return column == Scope;
    if (role != Qt::DisplayRole)
        return {};
    if (column == Priority)
        return isUnfolded(*row.heading) ? u"▼"_s : u"►"_s;
    if (column == Name)
        return row.heading->empty() ? tr("In no group") : shown(*row.heading);
    const auto off = std::ssize(row.policies) - std::ranges::count_if(row.policies, isSwitchedOn);
    return column == Scope ? shown(counted(std::ssize(row.policies), "policy", "policies"))
                                 + (off == 0 ? QString() : tr(", %1 off").arg(off))
                           : QString();
}

int PolicyModel::rowOf(PolicyId id) const
{
    const auto found = std::ranges::find_if(
        m_rows, [&](const Row &row) { return !row.heading && row.policies.front()->id == id; });
    return found == m_rows.end() ? -1 : int(found - m_rows.begin());
}

QVariant PolicyModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::InitialSortOrderRole)
        return section == Priority || section == HitCount ? Qt::DescendingOrder : Qt::AscendingOrder;
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Priority"),        tr("Name"), tr("Action"), tr("Which calls"),
                       tr("Caller → target"), tr("Hits"), tr("On"),     {}}
        .value(section);
}

QVariant PolicyModel::data(const QModelIndex &index, int role) const
{
    const Row &row = rowAt(index.row());
    if (index.column() == HitCount)
        return hitData(row, role);
    if (row.heading)
        return index.column() == RowActions && role == HeadingRole ? true
                                                                   : headingData(row, index.column(), role);
    const Policy &policy = row.policies.front()->rule;
    return policyCell(policy, m_review.flawsOf(policy.name), index.column(), role, m_words);
}

Qt::ItemFlags PolicyModel::flags(const QModelIndex &index) const
{
    // Rows are dropped between others, which is on no item.
    if (!index.isValid())
        return Qt::ItemIsDropEnabled;
    return QAbstractTableModel::flags(index)
        .setFlag(Qt::ItemIsUserCheckable, index.column() == Enabled)
        .setFlag(Qt::ItemIsDragEnabled, isInEvaluationOrder());
}

bool PolicyModel::setData(const QModelIndex &index, const QVariant &value, int role)
{
    if (role == Qt::CheckStateRole && index.column() == Enabled && data(index, role) != value)
        Q_EMIT switchRequested(index.row(), value.toInt() == Qt::Checked);
    return false;
}

/// Of this process alone, since another window's rows are another store's.
QStringList PolicyModel::mimeTypes() const
{
    return {u"application/x-toolwarden-policies-%1"_s.arg(QCoreApplication::applicationPid())};
}

QMimeData *PolicyModel::mimeData(const QModelIndexList &) const
{
    auto *data = new QMimeData;
    data->setData(mimeTypes().front(), "selected");
    return data;
}

/// It reports no drop, after which the view would remove the rows.
bool PolicyModel::dropMimeData(const QMimeData *data, Qt::DropAction, int row, int, const QModelIndex &)
{
    if (data && data->hasFormat(mimeTypes().front()) && isInEvaluationOrder())
        Q_EMIT moveRequested(row < 0 ? rowCount() : row);
    return false;
}

} // namespace tw::ui
