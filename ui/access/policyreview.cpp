#include "ui/access/policyreview.h"

#include "ui/look/plaintext.h"

using namespace std::chrono_literals;

namespace tw::ui {

PolicyReview::PolicyReview(Session &session)
    : m_session(session)
    , m_linter(session.folder(), QThread::LowPriority)
    , m_counting(session.folder(), QThread::LowPriority)
{
    m_timer.setInterval(500ms);
    connect(&m_timer, &QTimer::timeout, this, &PolicyReview::catchUp);
    connect(&session, &Session::trailAdvanced, this, [this] { m_isBehind = true; });
    connect(&session, &Session::rulesChanged, this, [this] {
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
    if (!m_hits)
        return std::nullopt;
    const auto found = m_hits->find(policy);
    return found == m_hits->end() ? Hits() : found->second;
}

void PolicyReview::catchUp()
{
    if (m_linter.isBusy() || m_session.rules().policies.empty() || !std::exchange(m_isBehind, false))
        return;
    lint(true);
    countHits();
}

void PolicyReview::lint(bool rereadTrail)
{
    const auto job = [this, rereadTrail,
                      rules = m_session.rules()](Store &store) -> Result<std::vector<Flaw>> {
        if (rereadTrail || !m_traffic) {
            TW_ASSIGN(m_traffic, readTraffic(store));
        }
        return lintPolicies(rules, *m_traffic, [&](std::int64_t, std::int64_t) {
            return !store.database().stopToken().stop_requested();
        });
    };
    m_linter.restart(job, [this, rereadTrail, start = now()](Result<std::vector<Flaw>> flaws) {
        // However busy the trail is, following it takes a twentieth of the time.
        if (rereadTrail)
            m_timer.setInterval(std::clamp<Milliseconds>(20 * (now() - start), 500ms, 1min));
        if (!flaws) {
            Q_EMIT m_session.problem(
                tr("The policies cannot be checked: %1.").arg(shown(flaws.error().message)));
            return;
        }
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
    m_counting.run([this](Store &store) { return m_counter.update(store); },
                   [this](Result<HitCounter::ByPolicy> hits) {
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
