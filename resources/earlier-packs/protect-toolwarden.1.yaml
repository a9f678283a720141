# Version 1 as it was released, so that an update can tell what a user has changed.
# $ANYWHERE stands for a folder of the machine on which the pack was added.
version: 1
policies:
  - name: Toolwarden's store
    action: deny
    priority: 1000
    when:
      - argument: '@path'
        operator: glob
        value:
          - '$ANYWHERE/**'
  - name: Hook settings
    target_tags: [file-write]
    action: deny
    priority: 1000
    when:
      - argument: '@path'
        operator: glob
        value:
          - '$ANYWHERE/toolwarden'
          - '$ANYWHERE/toolwarden-gui'
          - '$ANYWHERE/toolwarden-serve'
          - '$ANYWHERE/settings.json'
          - '$ANYWHERE/hooks.json'
          - '$ANYWHERE/config.yaml'
          - '**/.claude/settings*.json'
          - '**/.codex/hooks.json'
          - '**/.codex/config.toml'
          - '**/.gemini/settings.json'
          - '**/.cursor/hooks.json'
          - '**/shell-hooks-allowlist.json'
  - name: Folders of hook settings
    target_tags: [file-write]
    action: deny
    priority: 1000
    when:
      - argument: '@path'
        operator: glob
        value:
          - '**/.claude'
          - '**/.codex'
          - '**/.gemini'
          - '**/.cursor'
          - '**/.hermes'
      - argument: '@command'
        operator: not_matches
        value:
          - 'mkdir .*|cp( [^-]\S*)+'
  - name: Toolwarden's commands
    target_tags: [shell]
    action: deny
    priority: 1000
    when:
      - argument: '@command'
        operator: matches
        value:
          - 'toolwarden (approvals|allowlist|agent|config|connect|disconnect|serve|skill|hook)( .*)?'
          - 'toolwarden (policy|audit)( .*)? (add|remove|import|packs|restore|prune)( .*)?'
          - '(pkill|killall)( .*)? \S*toolwarden.*|toolwarden-serve .*'
