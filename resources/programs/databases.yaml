# Database clients, and the commands of ORMs and migration tools.

psql pgcli:
  valued: -c -d -f -h -p -U -v -o -F -P -L --command --dbname --file --host --port --username --set --variable
    --output
  rules:
    - does: sql -c|--command|<-f|<--file|input
      example: psql -d app -c 'select 1'

mysql mariadb mycli:
  valued: -e -h -u -P -D -S -p --execute --host --user --port --database
  rules:
    - with: -p=-e|-p=--execute
      does: sql $*
      example: mysql -p -e 'select 1'
    - does: sql -e|--execute|input
      example: mysql app -e 'select 1'

sqlite3 sqlite duckdb litecli:
  one_dash: true
  valued: -cmd -c -init -separator -nullvalue
  rules:
    - with: $1=:memory:|$1=/tmp/*|-readonly
      does: more
      example: 'sqlite3 :memory: ''drop table t'''
    - with: $1=*toolwarden.db
      does: file.write $1; more
      example: sqlite3 toolwarden.db .tables
    - does: file.read $1; sql $2..|-cmd|-c|input
      example: sqlite3 app.db 'select 1'

sqlcmd clickhouse-client clickhouse cqlsh cockroach snowsql usql trino spark-sql:
  valued: -Q -q -e -c -S -d -U -P -i -f -h --query --execute --command --url --host
  rules:
    - does: sql -Q|-q|-e|-c|--query|--execute|--command|<-i|<-f|input
      example: sqlcmd -Q 'select 1'

cypher-shell:
  ignore_case: true
  rules:
    - with: '*match*(n)*delete*|*drop*database*'
      without: '*where*'
      does: data.destroy
      says: deletes every node
      example: cypher-shell 'MATCH (n) DETACH DELETE n'

dropdb dropuser pg_dropcluster pg_resetwal:
  - does: data.destroy
    says: drops a database or a role
    advice: '`pg_dump -f app.sql app` saves it first'
    example: dropdb app

pg_restore mongorestore:
  - with: -c|--clean|--drop
    without: -l --list --dryRun
    does: data.destroy
    says: drops what is there before it restores
    example: pg_restore --clean -d app a.dump

pg_dump pg_dumpall mysqldump mongodump mongoexport:
  valued: -f -o --file --out
  rules:
    - does: file.write -f|-o|--file|--out; more
      example: pg_dump -f app.sql app

mysqladmin mariadb-admin:
  - with: drop
    does: data.destroy
    says: drops a database
    example: mysqladmin drop app
  - with: shutdown
    does: system.change
    says: stops the database server
    example: mysqladmin shutdown

mongosh mongo:
  valued: --eval -u -p --host --port --username --password -f --file
  rules:
    - does: script --eval|<-f|<--file|input
      example: mongosh app --eval 'db.users.find()'

redis-cli valkey-cli keydb-cli:
  leading: -h -p -a -n -u -s -r -i --user --pass --pattern
  ignore_case: true
  rules:
    - command: flushall|flushdb
      does: data.destroy
      says: deletes every key
      example: redis-cli -n 2 FLUSHDB
    - command: del|unlink
      with: $1=$(*
      does: data.destroy
      says: deletes every key that a search finds
      example: redis-cli DEL $(redis-cli KEYS 'user:*')
    - command: shutdown
      does: system.change
      says: stops the server
      example: redis-cli shutdown nosave
    - command: config get
      with: requirepass|masterauth
      does: secret.read
      says: prints the server's password
      example: redis-cli config get requirepass

etcdctl consul:
  - with: del|delete --prefix|--from-key|-r
    does: data.destroy
    says: deletes every key with a prefix
    example: etcdctl del --prefix /app

kafka-topics kafka-topics.sh kafka-delete-records.sh:
  - with: --delete|--offset-json-file
    does: data.destroy
    says: deletes a topic's records
    example: kafka-topics.sh --delete --topic orders

rabbitmqctl influx:
  - with: reset|force_reset|purge_queue|delete_queue|delete_vhost|delete
    does: data.destroy
    example: rabbitmqctl purge_queue orders

prisma:
  - command: migrate reset
    does: data.destroy
    says: drops the database and creates it again
    advice: '`prisma migrate deploy` applies migrations and keeps the data'
    example: prisma migrate reset --force
  - command: db push
    with: --force-reset|--accept-data-loss
    does: data.destroy
    says: drops data to fit the schema
    advice: '`prisma db push` stops before it loses any'
    example: prisma db push --force-reset
  - command: db execute
    valued: --file --schema --url
    does: sql <--file|input
    example: prisma db execute --stdin

rails rake:
  - with: db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:migrate:reset|db:schema:load|db:structure:load|db:truncate_all|db:seed:replant|db:setup
    without: RAILS_ENV=test
    does: data.destroy
    says: empties the database
    advice: '`rails db:migrate` keeps the data'
    example: rails db:reset
  - with: db:migrate VERSION=0
    does: data.destroy
    says: undoes every migration
    example: rake db:migrate VERSION=0
  - command: runner|r
    valued: -e --environment
    does: script $1
    example: rails runner 'puts 1'
  - command: credentials:show|secrets:show
    does: secret.read
    says: prints the application's secrets
    example: rails credentials:show
  - command: release
    does: publish
    says: publishes a package
    example: rake release

manage.py django-admin:
  valued: -c --command --database --settings
  rules:
    - command: flush|reset_db|reset_schema
      does: data.destroy
      says: deletes every row of the database
      example: django-admin flush --noinput
    - command: migrate * zero
      without: --fake --plan
      does: data.destroy
      says: drops an application's tables
      example: django-admin migrate shop zero
    - command: shell|shell_plus
      does: script -c|--command|input
      example: django-admin shell -c 'print(1)'
    - command: dbshell
      does: sql -c|input
      example: django-admin dbshell

artisan:
  harmless: --pretend
  rules:
    - command: migrate:fresh|migrate:reset|migrate:refresh|db:wipe
      without: --env=testing
      does: data.destroy
      says: drops every table
      advice: '`php artisan migrate` keeps the data'
      example: artisan migrate:fresh

console:
  harmless: --dump-sql --dry-run
  rules:
    - command: doctrine:database:drop|doctrine:schema:drop|d:d:d
      does: data.destroy
      says: drops the database
      example: console doctrine:database:drop --force
    - command: doctrine:fixtures:load
      without: --append
      does: data.destroy
      says: empties the database
      example: console doctrine:fixtures:load

alembic flask:
  harmless: --sql
  rules:
    - command: ... downgrade base
      does: data.destroy
      says: undoes every migration
      example: alembic downgrade base

sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm knex drizzle-kit:
  - with: db:drop|db:migrate:undo:all|db:seed:undo:all|schema:drop|schema:fresh|migration:fresh
    does: data.destroy
    says: drops the database's tables
    example: sequelize db:drop
  - command: migrate:rollback
    with: --all
    does: data.destroy
    says: undoes every migration
    example: knex migrate:rollback --all
  - command: push|push:*
    with: --force
    does: data.destroy
    says: drops data to fit the schema
    example: drizzle-kit push --force
  - command: query
    does: sql $1
    example: typeorm query 'select 1'

flyway liquibase dbmate goose migrate diesel sqlx atlas sea-orm-cli wp:
  - with: clean|drop-all|dropAll|drop|reset|fresh
    does: data.destroy
    says: drops everything in the database
    example: flyway clean
  - with: down -a|--all
    does: data.destroy
    says: undoes every migration
    example: migrate -path db down -all
  - with: delete clusters|cluster
    does: infra.destroy
    example: atlas clusters delete main
  - command: db query
    does: sql $1
    example: wp db query 'select 1'

supabase:
  harmless: --dry-run
  rules:
    - command: db reset
      does: data.destroy
      says: drops the database and creates it again
      advice: '`supabase migration up` keeps the data'
      example: supabase db reset
    - command: stop
      with: --no-backup
      does: data.destroy
      says: deletes the local data volumes
      advice: '`supabase stop` keeps them'
      example: supabase stop --no-backup
    - command: storage rm
      does: data.destroy
      says: deletes stored files
      example: supabase storage rm -r ss:///avatars
    - command: projects|branches|functions delete
      does: infra.destroy
      example: supabase projects delete abc
    - command: projects api-keys
      does: secret.read
      says: prints the project's keys
      example: supabase projects api-keys
    - command: db|functions push|deploy
      without: --local
      does: publish
      says: deploys to the linked project
      example: supabase db push
