#include "core/rules/reorder.h"

namespace tw {
namespace {

using PolicyOrder = std::vector<const StoredPolicy *>;
using Priorities = std::vector<std::int64_t>;

PolicyOrder orderOf(const std::vector<StoredPolicy> &policies)
{
    PolicyOrder order;
    for (const StoredPolicy &stored : policies)
        order.push_back(&stored);
    return order;
}

Priorities prioritiesOf(const PolicyOrder &order)
{
    Priorities priorities;
    for (const StoredPolicy *stored : order)
        priorities.push_back(stored->rule.priority);
    return priorities;
}

/// How far a policy's priority must be above that of the next. The older wins a tie.
int gapAfter(const PolicyOrder &wanted, std::size_t index)
{
    return wanted[index]->id < wanted[index + 1]->id ? 0 : 1;
}

bool givesOrder(const Priorities &priorities, const PolicyOrder &wanted)
{
    for (std::size_t i = 0; i + 1 < wanted.size(); ++i) {
        if (priorities[i] < priorities[i + 1]
            || (priorities[i] == priorities[i + 1] && gapAfter(wanted, i) > 0))
            return false;
    }
    return true;
}

/// Goes through the policies in that direction, and sets each just past the one before if it is out of order
/// or moved.
Priorities pushedIntoOrder(const PolicyOrder &wanted, const std::set<PolicyId> &moved, Direction direction)
{
    Priorities priorities = prioritiesOf(wanted);
    const bool raises = direction == Direction::Up;
    for (std::size_t step = 1; step < wanted.size(); ++step) {
        const std::size_t at = raises ? wanted.size() - 1 - step : step;
        const std::int64_t neighbour = priorities[raises ? at + 1 : at - 1];
        const bool isAtLimit =
            neighbour
            == (raises ? std::numeric_limits<std::int64_t>::max() : std::numeric_limits<std::int64_t>::min());
        const std::int64_t bound =
            isAtLimit ? neighbour : neighbour + (raises ? gapAfter(wanted, at) : -gapAfter(wanted, at - 1));
        if (moved.contains(wanted[at]->id) || (raises ? priorities[at] < bound : priorities[at] > bound))
            priorities[at] = bound;
    }
    return priorities;
}

Result<ChangeSet> planOrder(const PolicyOrder &today, const PolicyOrder &wanted,
                            const std::set<PolicyId> &moved)
{
    if (wanted == today)
        return ChangeSet();
    std::optional<ChangeSet> smallest;
    // The first trades the priorities that there are, which keeps round numbers round.
    for (const Priorities &priorities : {prioritiesOf(today), pushedIntoOrder(wanted, moved, Direction::Up),
                                         pushedIntoOrder(wanted, moved, Direction::Down)}) {
        if (!givesOrder(priorities, wanted))
            continue;
        ChangeSet changes;
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            if (wanted[i]->rule.priority != priorities[i])
                changes.policies.emplace_back(PolicyChange::editing(*wanted[i], wanted[i]->rule))
                    .after->priority = priorities[i];
        }
        if (!smallest
            || (changes.policies.size() < smallest->policies.size() && smallest->policies.size() > 2))
            smallest = std::move(changes);
    }
    if (!smallest)
        return invalid("the priorities are at the ends of their range, and leave no room for that order");
    return std::move(*smallest);
}

} // namespace

Result<ChangeSet> planMove(const std::vector<StoredPolicy> &inEvaluationOrder,
                           const std::set<PolicyId> &moved, Direction direction)
{
    PolicyOrder wanted = orderOf(inEvaluationOrder);
    if (direction == Direction::Down)
        std::ranges::reverse(wanted);
    for (std::size_t i = 1; i < wanted.size(); ++i) {
        if (moved.contains(wanted[i]->id) && !moved.contains(wanted[i - 1]->id))
            std::swap(wanted[i], wanted[i - 1]);
    }
    if (direction == Direction::Down)
        std::ranges::reverse(wanted);
    return planOrder(orderOf(inEvaluationOrder), wanted, moved);
}

Result<ChangeSet> planMoveTo(const std::vector<StoredPolicy> &inEvaluationOrder,
                             const std::set<PolicyId> &moved, std::size_t index)
{
    PolicyOrder wanted = orderOf(inEvaluationOrder);
    std::ranges::stable_sort(wanted, {}, [&](const StoredPolicy *stored) {
        return moved.contains(stored->id) ? 1 : stored < inEvaluationOrder.data() + index ? 0 : 2;
    });
    return planOrder(orderOf(inEvaluationOrder), wanted, moved);
}

} // namespace tw
