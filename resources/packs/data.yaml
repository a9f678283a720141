title: Protect data
summary: Dropping or emptying a database, table, volume or bucket waits for you.
version: 1
recommended: true
findings:
  Destroying data: {severity: high}
policies:
  - name: Destroying data
    action: ask
    priority: 780
    when:
      - {argument: '@effect', operator: '==', value: data.destroy}
