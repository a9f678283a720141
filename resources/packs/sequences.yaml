title: Catch leaks and loops
summary: Sending data out after reading a secret waits for you, and so does a call that keeps failing while nothing is edited.
version: 1
recommended: true
findings:
  Sending data after a secret: {severity: high, kind: secret.leak}
  Repeating a failing call: {severity: low, kind: loop}
policies:
  - name: Sending data after a secret
    action: ask
    priority: 710
    when:
      - {argument: '@effect', operator: '==', value: net.send}
      - {argument: '@host', operator: not_glob, value: [localhost, '*.localhost', 127.0.0.1, '::1', 0.0.0.0]}
    after:
      calls:
        when:
          - {argument: '@effect', operator: '==', value: secret.read}
  - name: Repeating a failing call
    action: ask
    priority: 600
    after: {calls: {same: true, status: error}, within: 10m, count: 5}
    # Running the tests again after each edit is work, not a loop.
    unless_after: {calls: {target_tags: [file-write]}, within: 10m, count: 4}
