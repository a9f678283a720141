# Version 1 as it was released, so that an update can tell what a user has changed.
version: 1
policies:
  - name: Publishing or pushing
    target_tags: [shell]
    action: ask
    priority: 700
    when:
      - argument: '@command'
        operator: glob
        value:
          - 'git push *'
          - 'npm publish *'
          - 'npm unpublish *'
          - 'pnpm publish *'
          - 'yarn publish *'
          - 'yarn npm publish *'
          - 'bun publish *'
          - 'cargo publish *'
          - 'twine upload *'
          - 'uv publish *'
          - 'poetry publish *'
          - 'gem push *'
          - 'docker push *'
          - 'docker image push *'
          - 'podman push *'
          - 'helm push *'
          - 'gh release create *'
          - 'gh pr merge *'
          - 'mvn deploy *'
          - 'mvn * deploy *'
          - 'yarn workspace * publish *'
          - 'docker build* --push *'
          - 'dotnet nuget push *'
