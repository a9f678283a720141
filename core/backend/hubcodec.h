#pragma once

#include "core/backend/backend.h"

// What passes between an admin's HubBackend and the hub. Both sides are of one version of Toolwarden.

namespace tw {

template<>
struct json::Codec<Rules> {
    static Value encode(const Rules &rules);
    static Result<Rules> decode(const Value &json);
};

template<>
struct json::Codec<const Constraint *> {
    static Value encode(const Constraint *) { return {}; }
    static Result<const Constraint *> decode(const Value &) { return nullptr; }
};

TW_JSON_FIELDS(Error, code, message, field);
TW_JSON_FIELDS(StoredPolicy, id, rule, created_at, updated_at, version);
TW_JSON_FIELDS(StoredAllowlist, id, rule, created_at, updated_at, version);
TW_JSON_FIELDS(PolicyChange, id, before, after, created_at);
TW_JSON_FIELDS(AllowlistChange, id, before, after, created_at);
TW_JSON_FIELDS(SettingsChange, before, after);
TW_JSON_FIELDS(AgentTagsChange, agent, before, after);
TW_JSON_FIELDS(ChangeSet, policies, allowlists, settings, agent_tags);
TW_JSON_FIELDS(Actor, name, source);
TW_JSON_FIELDS(RuleVersion, number, time, actor, changes);
TW_JSON_FIELDS(RuleHistory, versions);
TW_JSON_FIELDS(Hits, count, last);
TW_JSON_FIELDS(HitCounter, counted, hits, removed);
TW_JSON_FIELDS(Refusal, tool, count, last_time);

TW_JSON_FIELDS(Term, test, field, text, bound, negated);
TW_JSON_FIELDS(Query, clauses, hint);
TW_JSON_FIELDS(Position, time, id);
TW_JSON_FIELDS(Range, limit, after, order);
TW_JSON_FIELDS(TimeSpan, first, last);
TW_JSON_FIELDS(Changes, up_to, matching, others, pruned);
TW_JSON_FIELDS(Tally, offset, total, width_step, bars, agents, tools, statuses, sessions);
TW_JSON_FIELDS(Verification::Break, record, description, row);
TW_JSON_FIELDS(Verification, first_break, end, pruned, pruned_since_checkpoint, unrecorded_changes,
               index_was_damaged);
TW_JSON_FIELDS(Retention, before, max_bytes, even_if_broken);
TW_JSON_FIELDS(PruneReport, calls, bytes_before, bytes_after, unsent, had_index);

TW_JSON_FIELDS(ReplayGroup, shift, agent, tool, count, calls);
TW_JSON_FIELDS(Replay, total, groups);
TW_JSON_FIELDS(Call, function, input, caller, caller_tags, target, target_tags, cwd, session, skill, call_id,
               subagent);
TW_JSON_FIELDS(CallShape, call, count, is_partial);
TW_JSON_FIELDS(Decision, action, policy, allowlist, reason, by_default, rule_version, baseline,
               rests_on_doubt, rank, failed_constraint, earlier_rows, lifts_at);
TW_JSON_FIELDS(Step, type, action, policy, words, stands);
TW_JSON_FIELDS(Explanation, decision, steps);
TW_JSON_FIELDS(CallExplanation, entry, then, today, is_uncertain);
TW_JSON_FIELDS(Draft, policy, caveats);
TW_JSON_FIELDS(SuggestedAllowlist, allowlist, calls_by_tool);

TW_JSON_FIELDS(Note, id, time, by, text, row, finding, state);
TW_JSON_FIELDS(Finding, id, kind, severity, summary, time, rows, main_row, last_new_cause, policy, session,
               agent, project, review);
TW_JSON_FIELDS(SessionSummary, id, agent, project, first_prompt, start, end, calls, prompts, denied, errors,
               findings, unresolved);
TW_JSON_FIELDS(SessionList, sessions, findings);
TW_JSON_FIELDS(StoryStep, type, row, kind, time, status, duration_ms, tool, text, severity, has_note, parent,
               place, children);
TW_JSON_FIELDS(Story, summary, rows, steps, top, findings, notes);
TW_JSON_FIELDS(Touched::Item, name, rows);
TW_JSON_FIELDS(Touched, project, items, places);

/// An AgentEdit, once it has been worked out.
struct AgentChange {
    std::string id;
    std::optional<Agent> before;
    std::optional<Agent> after;
    std::string verb;
    std::string reason;
};
TW_JSON_FIELDS(AgentChange, id, before, after, verb, reason);

/// The hub's side: runs the call that the request names. Its failure is part of the answer.
json::Value answerAdminCall(Backend &backend, const json::Value &request);

} // namespace tw
