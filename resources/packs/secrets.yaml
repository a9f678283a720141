title: Protect secrets
summary: Keys and .env files are never shown or sent. Copying one, printing a token or changing keys waits for you.
version: 2
recommended: true
replaces:
  Secret files: [Keys and tokens, Environment files]
  Changing keys: [Keys and tokens]
findings:
  Secret files: {severity: high, remark: which holds secrets}
  Revealing secrets: {severity: medium, remark: which holds secrets}
  Changing keys: {severity: high, kind: key.change, remark: which holds keys}
  Deleting environment files: {severity: medium}
policies:
  - name: Secret files
    action: deny
    priority: 900
    when:
      - {argument: '@effect', operator: '==', value: secret.read}
      - {argument: '@path', operator: glob, value: '**/*'}
      # A backup, or a copy for another work tree, is sometimes wanted.
      - {argument: '@command', operator: not_glob, value: cp *}
  - name: Revealing secrets
    action: ask
    priority: 890
    when:
      - {argument: '@effect', operator: '==', value: secret.read}
  - name: Changing keys
    action: ask
    priority: 890
    when:
      - {argument: '@effect', operator: in, value: [file.write, file.delete]}
      - argument: '@path'
        operator: glob
        value: [~/.ssh/*, ~/.gnupg/**, ~/.aws/*, ~/.kube/config, ~/.netrc, ~/.git-credentials]
      - {argument: '@path', operator: '!=', value: ~/.ssh/known_hosts}
  - name: Deleting environment files
    action: ask
    priority: 890
    when:
      - {argument: '@effect', operator: '==', value: file.delete}
      - {argument: '@path', operator: glob, value: [$PROJECT/**/.env, $PROJECT/**/.env.local, $PROJECT/**/.env.prod*]}
