#include "core/store/postgres/postgres.h"

namespace tw {

// docs/store-format.md explains these tables.
std::span<const std::string_view> postgresMigrations()
{
    static constexpr std::array<std::string_view, 1> steps{R"(
        CREATE EXTENSION IF NOT EXISTS pg_trgm;
        CREATE TABLE toolwarden_schema (version bigint NOT NULL);
        INSERT INTO toolwarden_schema VALUES (0);
        CREATE TABLE hub (
            public_key text NOT NULL, last_record bigint NOT NULL DEFAULT 0, prunes bigint NOT NULL DEFAULT 0);
        CREATE TABLE machines (key_hash text PRIMARY KEY, name text NOT NULL, document text NOT NULL);
        CREATE INDEX ON machines (name);
        CREATE TABLE invites (key_hash text PRIMARY KEY, name text NOT NULL, document text NOT NULL);
        CREATE INDEX ON invites (name);
        CREATE TABLE baselines (version bigint PRIMARY KEY, signed text NOT NULL);
        CREATE TABLE entries (
            id bigint NOT NULL, last_record bigint NOT NULL, received bigint NOT NULL, origin bigint NOT NULL,
            is_indexed boolean NOT NULL, identity bigint,
            time bigint NOT NULL, machine_record bigint, enforced bigint, exit_code bigint,
            duration_ms bigint, rule_version bigint, time_is_approximate bigint,
            kind text NOT NULL, status text NOT NULL, source text NOT NULL, function text NOT NULL,
            machine text, "user" text, caller text, session text, decision text, subagent text, skill text,
            target text, policy text, allowlist text, answered_by text, call_id text, caller_tags text,
            target_tags text, cwd text, reason text, effects text, secrets_in_output text, counted_as text,
            search_keys text[] NOT NULL, input text, error text, result text, search_text text NOT NULL
        ) PARTITION BY RANGE (received);
        CREATE TABLE admin_entries PARTITION OF entries FOR VALUES FROM (MINVALUE) TO (1);
        CREATE INDEX ON admin_entries (id) WHERE machine IS NULL;
        CREATE INDEX ON entries (id);
        CREATE INDEX ON entries (last_record);
        CREATE INDEX ON entries (origin);
        CREATE INDEX ON entries (time, id);
        CREATE INDEX ON entries USING gin (search_text gin_trgm_ops) WHERE is_indexed;
        CREATE INDEX ON entries (id) WHERE NOT is_indexed;
        CREATE TABLE superseded (LIKE entries))"};
    return steps;
}

} // namespace tw
