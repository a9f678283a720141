# Package managers, build tools and release tools.

npm pnpm yarn bun:
  valued: -w -F --workspace --filter --registry --tag --otp --access --userconfig --loglevel --reporter
  leading: -e --eval
  folder: -C --dir --cwd --prefix
  harmless: --dry-run
  rules:
    - with: -e|--eval
      without: $1
      does: script -e|--eval
      example: bun -e 'console.log(1)'
    - command: publish
      does: publish
      says: publishes a package
      advice: '`npm publish --dry-run` shows what would go'
      example: npm publish
    - command: npm publish
      does: publish
      says: publishes a package
      example: yarn npm publish
    - command: unpublish|deprecate
      does: publish
      says: withdraws a published package
      example: npm unpublish app@1.0.0
    - command: dist-tag|dist-tags|owner|access add|rm|remove|set|grant|revoke|public
      does: publish
      says: changes a published package
      example: npm dist-tag add app@2.0.0 latest
    - command: token create
      does: secret.read
      says: prints a registry token
      example: npm token create
    - command: config|get
      with: '*_authToken|*_auth|*_password|*npmAuthToken'
      without: set delete
      does: secret.read
      says: prints a registry token
      example: npm config get //registry.example.com/:_authToken
    - command: install|i|add|ci|update|up|upgrade|link
      does: package.install
      example: npm install left-pad
    - command: run|run-script deploy|deploy:prod*|release|publish|publish:*
      without: '*-dry-run'
      does: publish
      says: runs a script that deploys or releases
      example: npm run deploy
    - command: run|run-script db:reset|db:drop|db:wipe|reset:db|db:nuke
      does: data.destroy
      says: runs a script that empties the database
      example: npm run db:reset
    - command: db:reset|db:drop|db:wipe
      does: data.destroy
      says: runs a script that empties the database
      example: yarn db:reset
    - command: workspace *
      does: as yarn
      example: yarn workspace web build
    - command: x|exec|dlx
      does: run $1
      example: bun x eslint
    - with: $1=prisma|$1=sequelize*|$1=typeorm|$1=knex|$1=drizzle-kit|$1=supabase|$1=wrangler|$1=vercel|$1=netlify|$1=firebase|$1=cdk|$1=sst|$1=serverless|$1=rimraf|$1=changeset|$1=lerna|$1=semantic-release|$1=mikro-orm
      does: run $1
      example: yarn prisma generate

pip pipx:
  harmless: --dry-run
  rules:
    - command: install|download
      does: package.install
      example: pip install requests

uv poetry flit:
  folder: --directory -C
  harmless: --dry-run
  rules:
    - command: publish
      does: publish
      says: publishes a package
      example: uv publish
    - command: add|sync|install|update
      does: package.install
      example: uv add requests
    - command: pip|tool install|sync
      does: package.install
      example: uv pip install requests
    - command: run
      does: run $1
      example: flit run pytest

twine:
  - command: upload
    does: publish
    says: publishes a package
    example: twine upload dist/app.whl

cargo:
  harmless: --dry-run
  rules:
    - command: publish|yank|owner
      without: -n --list
      does: publish
      says: publishes or withdraws a crate
      advice: '`cargo publish --dry-run` only checks it'
      example: cargo publish
    - command: install|add|update|fetch
      does: package.install
      example: cargo add serde
    - command: sqlx
      does: as sqlx
      example: cargo sqlx prepare

go:
  - command: get|install
    does: package.install
    example: go get example.com/lib

gem bundle composer cpan cpanm luarocks mix dart flutter pod:
  harmless: --dry-run
  rules:
    - command: push|yank|hex.publish
      does: publish
      says: publishes or withdraws a package
      example: gem push app.gem
    - command: pub|trunk publish|push
      does: publish
      says: publishes a package
      example: dart pub publish
    - with: ecto.drop*|ecto.reset*
      does: data.destroy
      says: drops the database
      example: mix ecto.drop
    - command: ecto.rollback
      with: --all
      does: data.destroy
      says: undoes every migration
      example: mix ecto.rollback --all
    - command: install|add|require|update|deps.get
      does: package.install
      example: bundle install

mvn mvnw gradle gradlew sbt:
  harmless: --dry-run
  rules:
    - with: deploy|release:perform|publish|publishPlugins|publishAll*|*:publish|publishToSonatype|publishToMavenCentral|publishSigned|jib
      does: publish
      says: publishes a package
      example: mvn clean deploy
    - with: flyway:clean|flywayClean|liquibase:dropAll
      does: data.destroy
      says: drops everything in the database
      example: mvn flyway:clean

dotnet nuget:
  - command: ... push|delete
    does: publish
    says: publishes or withdraws a package
    example: dotnet nuget push app.nupkg
  - command: ef database drop
    does: data.destroy
    says: drops the database
    example: dotnet ef database drop
  - command: ef database update 0
    does: data.destroy
    says: undoes every migration
    example: dotnet ef database update 0
  - command: user-secrets list
    does: secret.read
    says: prints stored secrets
    example: dotnet user-secrets list
  - command: add|restore|install
    does: package.install
    example: dotnet add package Serilog

lerna changeset vsce ovsx jsr goreleaser maturin eas:
  harmless: --dry-run --snapshot
  rules:
    - command: publish|release|unpublish|submit|upload
      does: publish
      says: publishes a release
      example: lerna publish

semantic-release release-it np gh-pages surge:
  harmless: --dry-run -d --preview --version
  rules:
    - does: publish
      says: publishes a release
      example: semantic-release

make just task:
  harmless: -n --dry-run
  rules:
    - with: deploy|deploy-prod*|publish
      does: publish
      says: runs a target that deploys or publishes
      example: make deploy
    - with: db-reset|db-drop|reset-db|drop-db|db:reset
      does: data.destroy
      says: runs a target that empties the database
      example: make db-reset

apt apt-get aptitude dnf yum zypper apk snap flatpak brew port choco winget:
  valued: -o -c -t
  harmless: -s --simulate --dry-run --assumeno
  rules:
    - command: shellenv
      does: setup
      example: brew shellenv
    - command: remove|purge|erase|autoremove|del|uninstall|rm|dist-upgrade|full-upgrade
      does: system.change
      says: removes or replaces system packages
      example: apt-get purge nginx
    - command: services stop|kill
      does: system.change
      says: stops a service
      example: brew services stop postgresql
    - command: install|add|reinstall|upgrade|in
      does: package.install
      example: apt-get install -y jq

pacman yay paru:
  - with: -R|--remove
    does: system.change
    says: removes system packages
    example: pacman -Rns nginx
  - with: -S|-U|--sync
    without: -s -i
    does: package.install
    example: pacman -S jq

dpkg rpm:
  - with: -r|-P|-e|--remove|--purge|--erase
    does: system.change
    says: removes system packages
    example: dpkg --purge nginx
  - with: -i|-U|--install
    without: -q
    does: package.install
    example: dpkg -i app.deb
