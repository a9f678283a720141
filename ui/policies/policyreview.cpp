#include "ui/policies/policyreview.h"

#include "ui/look/plaintext.h"

using namespace std::chrono_literals;

namespace tw::ui {

PolicyReview::PolicyReview(Workspace &workspace)
    : m_workspace(workspace)
    , m_linter(workspace.pool())
    , m_counting(workspace.pool())
{
    m_timer.setInterval(500ms);
    connect(&m_timer, &QTimer::timeout, this, &PolicyReview::catchUp);
    connect(&workspace, &Workspace::trailAdvanced, this, [this] { m_isBehind = true; });
    connect(&workspace, &Workspace::rulesChanged, this, [this] {
        m_isBehind = true;
        if (!m_isWatched)
            return;
        lint(false);
        countHits();
    });
}

void PolicyReview::setWatched(bool watched)
{
    m_isWatched = watched;
    watched ? m_timer.start() : m_timer.stop();
    if (watched)
        catchUp();
}

std::span<const Flaw> PolicyReview::flawsOf(const std::string &policy) const
{
    const auto found = m_flaws.find(policy);
    return found == m_flaws.end() ? std::span<const Flaw>() : found->second;
}

std::optional<Hits> PolicyReview::hitsOf(const std::string &policy) const
{
    return m_hits ? std::optional(m_hits->hitsOf(policy)) : std::nullopt;
}

void PolicyReview::catchUp()
{
    if (m_linter.isBusy() || m_workspace.rules().policies.empty() || !std::exchange(m_isBehind, false))
        return;
    lint(true);
    countHits();
}

void PolicyReview::lint(bool rereadTrail)
{
    const auto job = [this, rereadTrail,
                      rules = m_workspace.rules()](Backend &backend) -> Result<std::vector<Flaw>> {
        if (rereadTrail || !m_traffic) {
            TW_ASSIGN(m_traffic, backend.insight().traffic());
        }
        return lintPolicies(rules, *m_traffic, [&](std::int64_t, std::int64_t) {
            return !backend.stopToken().stop_requested();
        });
    };
    m_linter.restart(job, [this, rereadTrail, start = now()](Result<std::vector<Flaw>> flaws) {
        // However busy the trail is, following it takes a twentieth of the time.
        if (rereadTrail)
            m_timer.setInterval(std::clamp<Milliseconds>(20 * (now() - start), 500ms, 1min));
        if (!flaws) {
            Q_EMIT m_workspace.problem(
                tr("The policies cannot be checked: %1.").arg(shown(flaws.error().message)));
            return;
        }
        const std::string awaited = takeAwaitedTags(*flaws);
        m_awaitedTags = awaited.empty() ? QString() : sentence(awaited);
        m_flaws.clear();
        for (Flaw &flaw : *flaws)
            m_flaws[flaw.policy].push_back(std::move(flaw));
        Q_EMIT changed();
    });
}

void PolicyReview::countHits()
{
    if (m_counting.isBusy()) {
        m_isBehind = true;
        return;
    }
    m_counting.run(
        [earlier = m_hits.value_or(HitCounter())](Backend &backend) { return backend.rules().hits(earlier); },
        [this](Result<HitCounter> hits) {
            m_hits = hits ? std::optional(std::move(*hits)) : std::nullopt;
            Q_EMIT changed();
        });
}

QString describeFlaws(std::span<const Flaw> flaws)
{
    constexpr std::size_t mostShown = 4;
    QStringList lines;
    for (const Flaw &flaw : flaws.first(std::min(flaws.size(), mostShown)))
        lines << sentence(shortened(flaw.message, 400));
    if (flaws.size() > mostShown)
        lines << PolicyReview::tr("`toolwarden policy lint` lists %1 more.").arg(flaws.size() - mostShown);
    return lines.join(u'\n');
}

} // namespace tw::ui
