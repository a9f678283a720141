#include "ui/access/policymodel.h"

#include "core/policy/wording.h"
#include "core/text/casefold.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

bool mentions(const Policy &policy, const std::string &folded)
{
    Strings texts{policy.name, policy.description, describeRequirements(policy)};
    for (const Condition &condition : policy.when) {
        for (const json::Value &value : condition.values())
            texts.emplace_back(value.text());
    }
    for (const Strings *list :
         {&policy.callerTags, &policy.targetTags, &policy.allowFunctions, &policy.denyFunctions})
        texts.insert(texts.end(), list->begin(), list->end());
    return containsBytes(foldCase(joined(texts, "\n")), folded);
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

} // namespace

PolicyModel::PolicyModel(Session &session)
    : m_session(session)
{
    connect(&session, &Session::rulesChanged, this, &PolicyModel::rebuild);
    rebuild();
}

void PolicyModel::setFilter(const QString &text, std::optional<Action> action)
{
    m_search = text.trimmed();
    m_action = action;
    rebuild();
}

void PolicyModel::rebuild()
{
    beginResetModel();
    m_rows.clear();
    m_counts = {};
    const std::string folded = foldCase(m_search.toStdString());
    for (const StoredPolicy &stored : m_session.rules().policies) {
        if (!folded.empty() && !mentions(stored.rule, folded))
            continue;
        ++m_counts.at(std::size_t(stored.rule.action));
        if (!m_action || stored.rule.action == m_action)
            m_rows.push_back(stored);
    }
    endResetModel();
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
    return QStringList{tr("Priority"),
                       tr("Name"),
                       tr("Caller → target"),
                       tr("Action"),
                       tr("Functions"),
                       tr("Conditions, constraints"),
                       tr("On"),
                       {}}
        .value(section);
}

QVariant PolicyModel::data(const QModelIndex &index, int role) const
{
    const Policy &policy = policyAt(index.row()).rule;
    const int column = index.column();
    switch (role) {
    case Qt::DisplayRole:
        return policyText(policy, column);
    case Qt::ToolTipRole:
        if (column == Name)
            return asToolTip(shownLines(trimmed(policy.name + '\n' + policy.description)));
        return column == Enabled || column == RowActions || column == Priority
                   ? QVariant()
                   : asToolTip(shown(describeEffect(policy)));
    case Qt::CheckStateRole:
        return column == Enabled ? QVariant(policy.enabled ? Qt::Checked : Qt::Unchecked) : QVariant();
    case SwitchRole:
        return column == Enabled;
    case MutedRole:
        return !policy.enabled || policy.hasExpired() || column == Priority;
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
    Policy policy = policyAt(index.row()).rule;
    policy.enabled = value.toInt() == Qt::Checked;
    const QString text =
        (policy.enabled ? tr("switch on “%1”") : tr("switch off “%1”")).arg(shown(policy.name));
    return m_session.applyOrReport({.policies = {PolicyChange::editing(policyAt(index.row()), policy)}},
                                   text);
}

} // namespace tw::ui
