#pragma once

#include "core/audit/session.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

namespace tw::ui {

inline Tone toneOfSeverity(Severity severity)
{
    return severity == Severity::High     ? Tone::Bad
           : severity == Severity::Medium ? Tone::Warning
                                          : Tone::Neutral;
}

/// Its severity while it is open, and then what a person made of it.
inline Chip chipOfFinding(const Finding &finding)
{
    if (finding.state() == ReviewState::Open)
        return {shown(nameOf(finding.severity)), toneOfSeverity(finding.severity)};
    return {shown(nameOf(finding.state())),
            finding.state() == ReviewState::Incident ? Tone::Bad : Tone::Good};
}

} // namespace tw::ui
