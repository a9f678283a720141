#include "ui/policies/policymodel.h"

#include "core/rules/wording.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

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

/// An empty list is "any", which is not the same as the tag `*`.
QList<Chip> sideChips(const Strings &tags)
{
    return tagChips(tags, PolicyModel::tr("any"));
}

QString policyText(const Policy &policy, int column)
{
    const auto side = [](const Strings &tags) { return tags.empty() ? "any" : joined(tags, ", "); };
    switch (column) {
    case PolicyModel::Priority:
        return QString::number(policy.priority);
    case PolicyModel::Name:
        return shown(policy.name);
    case PolicyModel::Route:
        return shown(side(policy.callerTags) + " → " + side(policy.targetTags));
    case PolicyModel::Verdict:
        return shown(nameOf(policy.action));
    case PolicyModel::Functions:
        return shown(describeFunctions(policy)).section(u"; "_s, 0, 0);
    case PolicyModel::Constraints:
        return shown(describeRequirements(policy));
    case PolicyModel::Enabled:
        return policy.enabled ? PolicyModel::tr("On") : PolicyModel::tr("Off");
    default:
        return {};
    }
}

QList<Chip> badgesOf(std::span<const Flaw> flaws)
{
    const std::array words{PolicyModel::tr("never decides"), PolicyModel::tr("tie"),
                           PolicyModel::tr("unseen argument"), PolicyModel::tr("unknown tag"),
                           PolicyModel::tr("expired")};
    QList<Chip> badges;
    for (const Flaw &flaw : flaws) {
        const QString &text = words.at(std::size_t(flaw.type));
        if (badges.isEmpty() || badges.last().text != text)
            badges.append({text, flaw.type == FlawType::Unreachable  ? Tone::Bad
                                 : flaw.type >= FlawType::UnknownTag ? Tone::Neutral
                                                                     : Tone::Warning});
    }
    return badges;
}

} // namespace

PolicyModel::PolicyModel(Workspace &workspace, const PolicyReview &review)
    : m_workspace(workspace)
    , m_review(review)
{
    connect(&review, &PolicyReview::changed, this, &PolicyModel::showReview);
    connect(&workspace, &Workspace::rulesChanged, this, &PolicyModel::rebuild);
    rebuild();
}

void PolicyModel::setFilter(const QString &text, Filter filter)
{
    m_search = text.trimmed();
    m_filter = filter;
    rebuild();
}

std::vector<StoredPolicy> PolicyModel::wantedRows()
{
    std::vector<StoredPolicy> rows;
    m_counts = {};
    const Strings words =
        toStrings(toQString(foldCase(m_search.toStdString())).split(u' ', Qt::SkipEmptyParts));
    for (const StoredPolicy &stored : m_workspace.rules().policies) {
        if (!words.empty() && !mentions(stored.rule, words))
            continue;
        for (const Filter passed : {All, Filter(Allowing + int(stored.rule.action)), Flagged}) {
            if (passed == Flagged && m_review.flawsOf(stored.rule.name).empty())
                continue;
            ++m_counts.at(passed);
            if (passed == m_filter)
                rows.push_back(stored);
        }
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
    if (!std::ranges::equal(wantedRows(), m_rows, {}, &StoredPolicy::id, &StoredPolicy::id))
        rebuild();
    else if (!m_rows.empty())
        Q_EMIT dataChanged(index(0, Name), index(rowCount() - 1, HitCount));
    Q_EMIT reviewed();
}

QVariant PolicyModel::hitData(const Policy &policy, int role) const
{
    const std::optional<Hits> hits = m_review.hitsOf(policy.name);
    if (role == Qt::DisplayRole)
        return hits ? shown(grouped(hits->count)) : u"…"_s;
    if (role == MutedRole)
        return !hits || hits->count == 0;
    if (!hits || !hits->last)
        return {};
    if (role == Qt::ToolTipRole)
        return tr("The last was on %1")
            .arg(shown(formatClockTime(*hits->last, m_workspace.preferences().zone())));
    return role == SecondLineRole ? shown(formatAge(*hits->last)) : QVariant();
}

int PolicyModel::rowOf(PolicyId id) const
{
    const auto found = std::ranges::find(m_rows, id, &StoredPolicy::id);
    return found == m_rows.end() ? -1 : int(found - m_rows.begin());
}

QVariant PolicyModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Priority"), tr("Name"),      tr("Caller → target"),
                       tr("Action"),   tr("Functions"), tr("Conditions, constraints"),
                       tr("Hits"),     tr("On"),        {}}
        .value(section);
}

QVariant PolicyModel::data(const QModelIndex &index, int role) const
{
    const Policy &policy = policyAt(index.row()).rule;
    const int column = index.column();
    if (column == HitCount)
        return hitData(policy, role);
    switch (role) {
    case BadgesRole:
        return column == Name ? QVariant::fromValue(badgesOf(m_review.flawsOf(policy.name))) : QVariant();
    case Qt::AccessibleDescriptionRole:
        return describeFlaws(m_review.flawsOf(policy.name));
    case Qt::DisplayRole:
        return policyText(policy, column);
    case Qt::ToolTipRole:
        if (column == Name)
            return asToolTip((shownLines(trimmed(policy.name + '\n' + policy.description)) + u'\n'
                              + describeFlaws(m_review.flawsOf(policy.name)))
                                 .trimmed());
        return column == Enabled || column == RowActions || column == Priority
                   ? QVariant()
                   : asToolTip(shown(describeEffect(policy)));
    case Qt::CheckStateRole:
        return column == Enabled ? QVariant(policy.enabled ? Qt::Checked : Qt::Unchecked) : QVariant();
    case SwitchRole:
        return column == Enabled;
    case MutedRole:
        return !policy.enabled || policy.hasExpired(now()) || column == Priority;
    case HighlightRole:
        return m_search.isEmpty() || column == Priority ? QStringList() : QStringList(m_search);
    case SecondLineRole:
        return column == Name        ? shown(policy.description)
               : column == Functions ? shown(describeFunctions(policy)).section(u"; "_s, 1)
                                     : QString();
    case ChipsRole:
        if (column == Verdict)
            return QVariant::fromValue(QList<Chip>{{policyText(policy, column), toneOf(policy.action)}});
        if (column == Route)
            return QVariant::fromValue(sideChips(policy.callerTags)
                                       << Chip{u"→"_s, Tone::Neutral, Chip::Shape::Word}
                                       << sideChips(policy.targetTags));
        return {};
    default:
        return {};
    }
}

Qt::ItemFlags PolicyModel::flags(const QModelIndex &index) const
{
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsUserCheckable, index.column() == Enabled);
}

bool PolicyModel::setData(const QModelIndex &index, const QVariant &value, int role)
{
    if (role != Qt::CheckStateRole || index.column() != Enabled)
        return false;
    if (policyAt(index.row()).rule.enabled != (value.toInt() == Qt::Checked))
        Q_EMIT switchRequested(policyAt(index.row()));
    return false;
}

} // namespace tw::ui
