title: Ask before publishing or pushing
summary: A push, merge, release or deployment, or uploading a file, waits for you.
version: 2
recommended: true
findings:
  Publishing or pushing: {severity: low}
  Uploading files: {severity: medium}
policies:
  - name: Publishing or pushing
    action: ask
    priority: 700
    when:
      - {argument: '@effect', operator: '==', value: publish}
  - name: Uploading files
    action: ask
    priority: 700
    when:
      - {argument: '@effect', operator: '==', value: net.send}
      - {argument: '@path', operator: glob, value: '**/*'}
      - {argument: '@host', operator: not_glob, value: [localhost, '*.localhost', 127.0.0.1, '::1', 0.0.0.0]}
