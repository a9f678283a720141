title: Stay in the project
summary: Writing or deleting outside the project and the temporary folder waits for you.
version: 1
policies:
  - name: Changing files outside the project
    action: ask
    priority: 650
    when:
      - {argument: '@effect', operator: in, value: [file.write, file.delete]}
      - {argument: '@path', operator: not_glob, value: [$PROJECT/**, $TEMP/**]}
