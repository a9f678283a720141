# Shells, interpreters and programs that run another.

sh bash zsh dash ksh ash fish source .:
  leading: -o -O --rcfile
  rules:
    - with: -n
      does: file.read $1
      example: bash -n run.sh
    - does: shell <$1
      example: bash run.sh

pwsh powershell:
  one_dash: true
  ignore_case: true
  valued: -Command -File -ExecutionPolicy -WorkingDirectory -EncodedCommand
  rules:
    - with: -Command
      does: powershell -Command
      example: pwsh -NoProfile -Command Get-Date
    - with: -EncodedCommand
      does: unknown
      says: runs an encoded command
      example: pwsh -EncodedCommand ZABpAHIA
    - does: powershell <-File|<$1|input
      example: pwsh -File build.ps1

python pypy:
  leading: -c -W -X
  rules:
    - command: '*manage.py'
      does: as manage.py
      example: python manage.py check
    - does: script -c|<$1|input
      example: python3 -c 'print(1)'

node nodejs tsx ts-node:
  leading: -e -p -r --eval --print --require --import --input-type
  rules:
    - with: -p=*process.env|--print=*process.env
      does: environment
      example: node -p process.env
    - with: -p|--print
      does: script -p|--print|$1 print
      example: node -p 1+1
    - does: script -e|--eval|<$1|input
      example: node -e 'console.log(1)'

deno:
  - command: eval
    does: script $1
    example: deno eval 'console.log(1)'
  - command: run
    with: $1=http*://*
    does: code.remote $1
    example: deno run https://example.com/a.ts
  - command: publish
    without: --dry-run
    does: publish
    example: deno publish

Rscript julia lua elixir:
  leading: -e
  rules:
    - does: script -e
      example: Rscript -e 'print(1)'

ruby php:
  leading: -e -r -I -d
  rules:
    - command: artisan
      does: as artisan
      example: php artisan list
    - command: bin/console
      does: as console
      example: php bin/console list
    - does: script -e|-r|<$1|input
      example: ruby -e 'puts 1'

perl:
  leading: -e -E -I -M
  rules:
    - with: -i
      does: file.write $*; more
      example: perl -pi -e s/a/b/ a.txt
    - with: -n|-p
      does: print $*; more
      example: perl -ne print a.txt
    - does: script -e|-E|<$1|input
      example: perl -e 'print 1'

env printenv:
  - does: environment $*
    example: printenv PATH

set export declare typeset:
  - with: -p
    does: environment $*
    example: declare -p PATH
  - without: $1 -f -F -o -a -A
    does: environment
    example: export

rtk:
  - command: read
    does: as cat
    example: rtk read a.txt
  - command: proxy|err|test|summary
    does: run $1
    example: rtk proxy git status
  - does: run $1
    example: rtk git status

cross-env dotenvx dotenv env-cmd doppler infisical op direnv mise asdf conda mamba micromamba pipenv pdm hatch rye pixi nix devbox volta fnm rbenv pyenv aws-vault chamber:
  valued: -e -f -n -p -c --name --prefix --env --env-file --project --config
  rules:
    - command: secrets delete
      does: infra.destroy
      says: deletes stored secrets
      example: doppler secrets delete KEY
    - command: secrets
      without: $1=set $1=upload --only-names
      does: secret.read
      says: prints stored secrets
      example: doppler secrets get KEY
    - command: read|get|decrypt
      does: secret.read
      says: prints a stored secret
      example: op read op://vault/item/password
    - command: item|document get
      does: secret.read
      says: prints a stored secret
      example: op item get github --reveal
    - command: item|document|vault delete
      does: data.destroy
      says: deletes a stored secret
      example: op item delete github
    - command: activate|hook|env|init|shell|shell.*|export|shellenv|shell-hook|completion
      does: setup
      example: mise activate bash
    - with: --
      does: run --
      example: dotenv -e .env.test -- npm test
    - command: run|exec
      does: run $1
      example: conda run -n lab pytest
    - command: install|add
      does: package.install
      example: conda install numpy
    - command: publish
      does: publish
      example: pdm publish
    - with: $1=*=*
      does: run $1
      example: cross-env CI=1 jest

sail lando ddev:
  - command: artisan|art|a
    does: as artisan
    example: sail artisan list
  - command: down
    with: -v|--volumes
    does: data.destroy
    says: deletes the project's volumes and the data in them
    example: sail down -v
  - command: destroy|delete
    does: data.destroy
    says: deletes the project's database
    example: ddev delete
  - command: exec
    does: inside $1
    example: ddev exec ls
  - with: $1=mysql|$1=psql|$1=php|$1=npm|$1=redis-cli
    does: inside $1
    example: sail php -v

cmd:
  ignore_case: true
  rules:
    - command: /c|/k
      does: powershell $0
      example: cmd /c dir

ssh-agent gpg-agent dircolors:
  - does: setup
    example: ssh-agent -s

toolwarden:
  valued: --home --hub --system-settings
  harmless: --dry-run
  rules:
    - command: approvals|allowlist|agent|config|connect|disconnect|serve|setup|skill|hook
      does: system.change
      says: changes how Toolwarden decides
      example: toolwarden config set mode observe
    - command: policy|audit|findings|session
      with: add|remove|import|packs|restore|prune|note|review|clear|recount
      does: system.change
      says: changes Toolwarden's rules or record
      example: toolwarden policy remove x
    - command: team
      with: init|join|leave|invite|publish|rollback|revoke|group|clear|move
      does: system.change
      says: changes Toolwarden's team
      example: toolwarden team leave
    - command: mcp
      with: accept|unwrap
      does: system.change
      says: lets an MCP server past Toolwarden
      example: toolwarden mcp accept fs

toolwarden-serve:
  - does: system.change
    says: serves Toolwarden's rules for changing
    example: toolwarden-serve
