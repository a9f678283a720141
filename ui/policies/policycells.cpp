#include "ui/policies/policycells.h"

#include "core/rules/wording.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

bool isForEveryone(const Policy &policy)
{
    return policy.callerTags.empty() && policy.targetTags.empty();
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
        return isForEveryone(policy) ? PolicyModel::tr("everyone")
                                     : shown(side(policy.callerTags) + " → " + side(policy.targetTags));
    case PolicyModel::Verdict:
        return shown(nameOf(policy.action));
    case PolicyModel::Scope:
        return shown(describeScope(policy).first);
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

QVariant policyCell(const Policy &policy, std::span<const Flaw> flaws, int column, int role,
                    const QStringList &marks)
{
    using enum PolicyModel::Column;
    switch (role) {
    case BadgesRole:
        return column == Name ? QVariant::fromValue(badgesOf(flaws)) : QVariant();
    case Qt::AccessibleDescriptionRole:
        return describeFlaws(flaws);
    case Qt::DisplayRole:
        return policyText(policy, column);
    case Qt::ToolTipRole:
        if (column == Name)
            return asToolTip(
                (shownLines(trimmed(policy.name + '\n' + policy.description)) + u'\n' + describeFlaws(flaws))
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
        return column == Priority ? QStringList() : marks;
    case SecondLineRole:
        if (column == Route && !policy.targetTags.empty())
            return shown("→ " + joined(policy.targetTags, ", "));
        return column == Name    ? shown(policy.description)
               : column == Scope ? shown(describeScope(policy).second)
                                 : QString();
    case ChipsRole:
        if (column == Verdict)
            return QVariant::fromValue(QList<Chip>{{policyText(policy, column), toneOf(policy.action)}});
        // An empty list is "anyone", which is not the same as the tag `*`.
        return column == Route ? QVariant::fromValue(
                   tagChips(policy.callerTags,
                            isForEveryone(policy) ? PolicyModel::tr("everyone") : PolicyModel::tr("anyone")))
                               : QVariant();
    default:
        return {};
    }
}

} // namespace tw::ui
