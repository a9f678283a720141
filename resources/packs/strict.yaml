title: Ask when in doubt
summary: A command that cannot be read, such as one whose program is a variable, waits for you.
version: 1
policies:
  - name: What cannot be read
    action: ask
    priority: 600
    when:
      - {argument: '@effect', operator: '==', value: unknown}
