openapi: 3.0.3
info:
  title: Toolwarden
  version: "1"
  description: The routes of `toolwarden serve`. http.md explains them.
servers: [{url: "http://127.0.0.1:8080"}]
security: [{agentKey: []}, {agentBearer: []}]

paths:
  /api/v1/check:
    post:
      summary: Decide a call and record it
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Call"}}}}
      responses:
        "200":
          description: The decision, for a denial too
          content: {application/json: {schema: {$ref: "#/components/schemas/Decision"}}}
        default: &error {$ref: "#/components/responses/Error"}
  /api/v1/calls/{id}/result:
    parameters: &numberId [{name: id, in: path, required: true, schema: {type: integer, format: int64}}]
    post:
      summary: Record how one's own call ended
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Outcome"}}}}
      responses: &acknowledged {"200": {$ref: "#/components/responses/Success"}, default: *error}
  /api/v1/filter:
    post:
      summary: Keep only the allowed tool calls of a model's answer
      parameters:
        - {name: allowlist, in: query, schema: {type: string}, description: Applies beside the assigned ones}
        - {name: with_errors, in: query, schema: {type: boolean}}
        - {name: session, in: query, schema: {type: string}}
      requestBody: {required: true, content: {application/json: {schema: {type: array, items: {}}}}}
      responses:
        "200": {description: 'The allowed calls; with with_errors, {"allowed": [...], "errors": [...]}'}
        default: *error

  /api/v1/execute/{target}:
    parameters: &target [{name: target, in: path, required: true, schema: {type: string}, example: treasury.transfer}]
    post:
      summary: Decide a call to another agent, forward it and wait for the result
      requestBody: &input {content: {application/json: {schema: {type: object, properties: {input: {type: object}}}}}}
      responses:
        "200": &execution
          description: The execution
          content: {application/json: {schema: {$ref: "#/components/schemas/Execution"}}}
        "403": {description: "access_denied, no_policy_matched or target_resolution_failed"}
        "429": {description: Too many calls are running}
        "502": {description: The target failed or redirected}
        "503": {description: agent_pending_approval}
        "504": {description: The target is unreachable or too slow}
        default: *error
  /api/v1/execute/async/{target}:
    parameters: *target
    post:
      summary: The same, answering as soon as the call is allowed or waits for a person
      requestBody: *input
      responses: {"202": *execution, default: *error}
  /api/v1/executions/{id}:
    parameters: &textId [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      summary: The state of an execution, for its caller and its target
      responses: {"200": *execution, default: *error}
  /api/v1/executions/{id}/status:
    parameters: *textId
    post:
      summary: The result of a target that answered 202
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [status]
              properties:
                status: {type: string, enum: [succeeded, failed, cancelled, timeout, running]}
                result: {}
                error: {type: string}
                error_details: {}
      responses: *acknowledged
  /api/v1/executions/{id}/logs:
    parameters: *textId
    post: &discarded {summary: "Acknowledged for the SDKs' sake, and not kept", responses: *acknowledged}
  /api/v1/workflow/executions/events:
    post: *discarded

  /api/v1/nodes/register:
    post: &register
      summary: State one's URL and functions, and propose tags
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Node"}}}}
      responses:
        "201": {description: "Registered; status is pending_approval while pending_tags await an admin"}
        default: *error
  /api/v1/nodes:
    post: *register
  /api/v1/nodes/{id}:
    parameters: *textId
    get:
      summary: One's own lifecycle_status and tags
      responses: {"200": {description: The node}, default: *error}
  /api/v1/nodes/{id}/heartbeat:
    parameters: *textId
    post: &signOfLife {summary: Sets the time when the agent was last seen, responses: *acknowledged}
  /api/v1/nodes/{id}/shutdown:
    parameters: *textId
    post: *signOfLife

  /api/v1/admin/policies:
    get:
      summary: The policies in evaluation order
      security: &admin [{adminToken: []}]
      responses:
        "200":
          description: The list
          content:
            application/json:
              schema:
                type: object
                properties:
                  policies: {type: array, items: {$ref: "#/components/schemas/Policy"}}
                  total: {type: integer}
        default: *error
    post:
      summary: Create a policy
      security: *admin
      requestBody: &policyBody
        required: true
        content: &policyContent {application/json: {schema: {$ref: "#/components/schemas/Policy"}}}
      responses: {"201": &policy {description: The policy, content: *policyContent}, default: *error}
  /api/v1/admin/policies/{id}:
    parameters: *numberId
    get: {summary: One policy, security: *admin, responses: {"200": *policy, default: *error}}
    put:
      summary: Replace a policy, keeping its description and Toolwarden's own fields if they are left out
      security: *admin
      requestBody: *policyBody
      responses: {"200": *policy, default: *error}
    delete: {summary: Delete a policy, security: *admin, responses: *acknowledged}
  /api/v1/team/join:
    post: &team
      summary: For `toolwarden team` on a machine. The bodies are Toolwarden's own, with a version of their own
      security: [{machineKey: []}]
      responses: {"200": {description: "The baseline, and how far the hub has the machine's chain"}, default: *error}
  /api/v1/team/sync:
    post: *team
  /api/v1/team/baseline:
    post: *team
  /api/v1/team/leave:
    post: *team
  /api/v1/admin/calls:
    post:
      summary: For `--hub`, between two programs of one version. Scripts use the other routes
      security: *admin
      responses: {"200": {description: The result or the error}, default: *error}
  /api/v1/admin/tags:
    get:
      summary: The tags that agents have or have proposed
      security: *admin
      responses: {"200": {description: '{"tags": [...], "total": n}'}, default: *error}
  /api/v1/admin/agents:
    get:
      summary: All agents
      security: *admin
      responses: &agents
        "200":
          description: The list
          content:
            application/json:
              schema:
                type: object
                properties:
                  agents: {type: array, items: {$ref: "#/components/schemas/Agent"}}
                  total: {type: integer}
        default: *error
  /api/v1/admin/agents/pending:
    get: {summary: The agents that await approval, security: *admin, responses: *agents}
  /api/v1/admin/agents/approved:
    get: {summary: The other agents that have a tag, security: *admin, responses: *agents}
  /api/v1/admin/agents/{id}/approve-tags:
    parameters: *textId
    post:
      summary: Grant tags to a pending or revoked agent
      security: *admin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [approved_tags]
              properties:
                approved_tags: &texts {type: array, items: {type: string}}
                skill_tags: &partTags {type: object, additionalProperties: *texts}
                reasoner_tags: *partTags
                session_tags: *partTags
                reason: {type: string}
      responses: *acknowledged
  /api/v1/admin/agents/{id}/reject-tags:
    parameters: *textId
    post:
      summary: Refuse a pending agent
      security: *admin
      requestBody: &reason {content: {application/json: {schema: {type: object, properties: {reason: {type: string}}}}}}
      responses: *acknowledged
  /api/v1/admin/agents/{id}/revoke-tags:
    parameters: *textId
    post: {summary: Take an agent's tags away, security: *admin, requestBody: *reason, responses: *acknowledged}

  /api/v1/audit:
    get:
      summary: A page of the audit trail, newest first
      security: *admin
      parameters:
        - &query {name: q, in: query, schema: {type: string}, example: "status:error since:2d"}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: cursor, in: query, schema: {type: string}, description: The next_cursor of the page before}
      responses:
        "200": {description: '{"entries": [...], "next_cursor": text or null}, with rows as `audit export` has them'}
        default: *error
  /api/v1/audit/stream:
    get:
      summary: The live tail
      security: *admin
      parameters:
        - *query
        - {name: Last-Event-ID, in: header, schema: {type: integer}}
        - {name: last_id, in: query, schema: {type: integer}}
      responses:
        "200": {description: An event for each new or changed row, content: {text/event-stream: {}}}
        default: *error

  /api/v1/health:
    get: &health
      summary: Says that the service runs, and its version
      security: []
      responses: {"200": {description: It runs}}
  /health:
    get: *health

components:
  securitySchemes:
    adminToken: {type: apiKey, in: header, name: X-Admin-Token}
    agentKey: {type: apiKey, in: header, name: X-API-Key}
    machineKey: {type: apiKey, in: header, name: X-API-Key}
    agentBearer: {type: http, scheme: bearer}
  responses:
    Success:
      description: Done
      content: {application/json: {schema: {type: object, properties: {success: {type: boolean}}}}}
    Error:
      description: A code for programs, and the cause for people
      content:
        application/json: {schema: {type: object, properties: {error: {type: string}, message: {type: string}}}}
  schemas:
    Call:
      type: object
      required: [function]
      additionalProperties: false
      properties:
        function: {type: string}
        input: {}
        target: {type: string}
        target_tags: *texts
        cwd: {type: string}
        session: {type: string}
        skill: {type: string}
        call_id: {type: string}
        subagent: {type: string}
        caller: {type: string, description: Read only under --no-auth}
        caller_tags: {type: array, items: {type: string}, description: Read only under --no-auth}
    Decision:
      type: object
      properties:
        proceed: {type: boolean, description: Whether to run the tool. In observe mode it is true for a deny too.}
        decision: &action {type: string, enum: [allow, deny, ask]}
        matched: {type: boolean}
        policy: {type: string, nullable: true}
        allowlist: {type: string}
        reason: {type: string}
        earlier: {type: array, items: {type: integer}, description: Up to 100 rows that met the policy's `after`}
        lifts_at: {type: string, format: date-time, description: When they will no longer meet it}
        effects:
          type: array
          items:
            type: object
            required: [effect]
            properties: {effect: {type: string, example: file.delete}, path: {type: string}, host: {type: string}}
        id: {type: integer, format: int64, nullable: true}
        error: {type: string, description: Why the call could not be decided or recorded; id is then null}
    Outcome:
      type: object
      additionalProperties: false
      properties:
        status: {type: string, enum: [ok, error], description: By default it follows from error and exit_code}
        result: {}
        error: {type: string}
        exit_code: {type: integer}
        duration_ms: {type: integer}
    Execution:
      type: object
      properties:
        execution_id: {type: string}
        run_id: {type: string, nullable: true}
        status: {type: string, enum: [queued, running, succeeded, failed]}
        result: {}
        error: {type: string}
        error_details: {}
        duration_ms: {type: integer}
    Node:
      type: object
      required: [id]
      properties:
        id: {type: string}
        base_url: {type: string}
        proposed_tags: *texts
        reasoners: &functions
          type: array
          items: {type: object, required: [id], properties: {id: {type: string}, tags: *texts, proposed_tags: *texts}}
        skills: *functions
    Agent:
      type: object
      properties:
        agent_id: {type: string}
        proposed_tags: *texts
        approved_tags: *texts
        status: {type: string, enum: [pending_approval, starting, ready, offline]}
        approval: {type: string, enum: [pending, approved, rejected, revoked]}
        url: {type: string, nullable: true}
        registered_at: &time {type: string, format: date-time, nullable: true}
        last_seen: *time
    Policy:
      type: object
      required: [name, caller_tags, target_tags, action]
      additionalProperties: false
      properties:
        id: {type: integer, format: int64, readOnly: true}
        name: {type: string}
        description: {type: string, nullable: true}
        caller_tags: *texts
        target_tags: *texts
        allow_functions: *texts
        deny_functions: *texts
        constraints:
          type: object
          additionalProperties:
            type: object
            required: [operator, value]
            properties: {operator: {type: string, enum: ["<", "<=", ">", ">=", "==", "!="]}, value: {}}
        when: &conditions
          type: array
          items:
            type: object
            required: [argument, operator, value]
            properties:
              argument: {type: string, description: "A dotted name, @command or @path"}
              operator:
                type: string
                enum: ["<", "<=", ">", ">=", "==", "!=", in, not_in, glob, not_glob, matches, not_matches]
              value: {}
        after: &lookback
          type: object
          additionalProperties: false
          properties:
            calls:
              oneOf:
                - {type: string, enum: [same]}
                - type: object
                  properties:
                    same: {type: boolean}
                    functions: *texts
                    target_tags: *texts
                    when: *conditions
                    status: {description: "One of ok, error, running and no_result, or a list of them"}
            per: {type: string, enum: [session, agent, project, all], default: session}
            within: {type: string, example: 24h}
            count: {type: integer, minimum: 1, default: 1}
            sum: {type: string}
            over: {type: number, minimum: 0}
        unless_after: *lookback
        expires_at: *time
        action: *action
        priority: {type: integer, format: int64, default: 0}
        enabled: {type: boolean, default: true}
        created_at: &stamp {type: string, format: date-time, readOnly: true}
        updated_at: *stamp
