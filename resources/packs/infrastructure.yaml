title: Protect infrastructure
summary: Deleting cloud or cluster resources waits for you.
version: 1
recommended: true
findings:
  Destroying infrastructure: {severity: high}
policies:
  - name: Destroying infrastructure
    action: ask
    priority: 780
    when:
      - {argument: '@effect', operator: '==', value: infra.destroy}
