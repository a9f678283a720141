# Version 1 as it was released, so that an update can tell what a user has changed.
version: 1
policies:
  - name: Keys and tokens
    action: deny
    priority: 900
    when:
      - argument: '@path'
        operator: glob
        value:
          - '~/.ssh/**'
          - '~/.gnupg/**'
          - '~/.aws/**'
          - '~/.azure/**'
          - '~/.config/gcloud/**'
          - '~/.kube/config'
          - '~/.docker/config.json'
          - '~/.config/gh/hosts.yml'
          - '~/.netrc'
          - '~/.npmrc'
          - '~/.pypirc'
          - '~/.git-credentials'
          - '~/.password-store/**'
          - '~/.claude/.credentials.json'
          - '~/.codex/auth.json'
          - '~/.gemini/oauth_creds.json'
          - '**/id_rsa'
          - '**/id_ed25519'
  - name: Environment files
    action: deny
    priority: 900
    when:
      - argument: '@path'
        operator: glob
        value:
          - '**/.env'
          - '**/.env.*'
      - argument: '@path'
        operator: not_glob
        value:
          - '**/.env*.example'
          - '**/.env*.sample'
          - '**/.env*.template'
          - '**/.env*.dist'
