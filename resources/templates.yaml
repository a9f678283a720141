# What the policy editor offers to start from.
- name: Sending data after a secret was read
  description: Ask before sending data out once this session has read a secret.
  action: ask
  when:
    - {argument: '@effect', operator: '==', value: net.send}
  after:
    calls:
      when:
        - {argument: '@effect', operator: '==', value: secret.read}
- name: Daily cap on transfers
  description: At most 20,000 in transfers for each agent in 24 hours.
  action: deny
  allow_functions: [transfer]
  after: {calls: {functions: [transfer]}, per: agent, within: 24h, sum: amount, over: 20000}
- name: Rate limit for an MCP server
  description: At most 30 calls a minute to one MCP server.
  action: deny
  target_tags: ['mcp:github']
  after: {calls: {target_tags: ['mcp:github']}, per: all, within: 1m, count: 30}
- name: A call that keeps failing
  description: Stop the same call after it has failed five times in ten minutes.
  action: deny
  after: {calls: {same: true, status: error}, within: 10m, count: 5}
- name: Tests before a push
  description: No git push unless tests ran with the status ok in this session.
  action: deny
  when:
    - {argument: '@command', operator: glob, value: git push *}
  unless_after:
    calls:
      status: ok
      when:
        - {argument: '@command', operator: glob, value: [npm test *, pytest *, cargo test *, go test *, make test *]}
- name: A release after a secret was read
  description: Ask before a release once any agent in this project has read a secret in the last hour.
  action: ask
  when:
    - {argument: '@effect', operator: '==', value: publish}
  after:
    calls:
      when:
        - {argument: '@effect', operator: '==', value: secret.read}
    per: project
    within: 1h
