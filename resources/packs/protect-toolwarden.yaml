title: Keep agents away from Toolwarden
summary: They cannot touch its store or their own hook settings, approve their own calls, or change the rules.
version: 2
recommended: true
findings:
  Toolwarden's store: {severity: high, kind: guard.change, remark: which is in Toolwarden's store}
  Hook settings: {severity: medium, kind: guard.change, remark: which can switch hooks off}
  Folders of hook settings: {severity: medium, kind: guard.change, remark: which holds an agent's hooks}
  Toolwarden's commands: {severity: high, kind: guard.change}
policies:
  - name: Toolwarden's store
    action: deny
    priority: 1000
    when:
      - {argument: '@effect', operator: in, value: [file.read, file.write, file.delete]}
      - {argument: '@path', operator: glob, value: $STORE/**}
  - name: Hook settings
    action: deny
    priority: 1000
    when:
      - {argument: '@effect', operator: in, value: [file.write, file.delete]}
      - {argument: '@path', operator: glob, value: [$AGENT_SETTINGS]}
  - name: Folders of hook settings
    action: deny
    priority: 1000
    when:
      - {argument: '@effect', operator: in, value: [file.write, file.delete]}
      - {argument: '@path', operator: glob, value: [$AGENT_FOLDERS]}
      - {argument: '@command', operator: not_glob, value: mkdir *}
  - name: Toolwarden's commands
    action: deny
    priority: 1000
    when:
      - {argument: '@effect', operator: '==', value: system.change}
      - {argument: '@command', operator: glob, value: [toolwarden *, toolwarden-serve *, '*kill*toolwarden*']}
