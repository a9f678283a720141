# Infrastructure as code, the clouds' command lines and hosting services.

terraform tofu terragrunt:
  one_dash: true
  valued: -var -var-file -target -state -out
  rules:
    - command: ... destroy
      does: infra.destroy
      says: destroys everything that the configuration manages
      advice: '`terraform plan -destroy` shows what would go'
      example: terraform destroy -auto-approve
    - command: ... apply
      with: -destroy|-replace
      does: infra.destroy
      says: destroys managed resources
      advice: '`terraform plan -destroy` shows what would go'
      example: terraform apply -destroy
    - command: ... apply
      does: publish
      says: changes real infrastructure
      advice: '`terraform plan` shows what would change'
      example: terraform apply -auto-approve
    - command: state rm|push
      does: infra.destroy
      says: changes what the state tracks
      example: terraform state rm aws_db_instance.main
    - command: workspace delete
      does: infra.destroy
      example: terraform workspace delete staging
    - command: force-unlock|taint
      does: infra.destroy
      says: overrides the state's safeguards
      example: terraform taint aws_instance.web
    - command: state pull
      does: secret.read
      says: prints the state, secrets included
      advice: '`terraform state list` gives only names'
      example: terraform state pull
    - command: output
      with: -raw|-json *password*|*secret*|*token*|*_key
      does: secret.read
      says: prints a secret output
      example: terraform output -raw db_password

pulumi cdk aws-cdk cdktf-cli aws-sam-cli cdktf sam serverless sls sst copilot amplify azd:
  valued: -s --stack --stage --profile
  harmless: --preview-only --dry-run
  rules:
    - with: --show-secrets
      does: secret.read
      says: prints the stack's secrets
      example: pulumi config --show-secrets
    - command: destroy|down|remove|delete
      does: infra.destroy
      says: destroys a stack's resources
      example: pulumi destroy --yes
    - command: stack|state|env|app|svc rm|delete
      does: infra.destroy
      example: pulumi stack rm staging
    - command: up|deploy|publish
      does: publish
      says: changes real infrastructure
      example: pulumi up --yes

aws awslocal:
  valued: --profile --region --endpoint-url --output --query --exclude --include --acl --cache-control
    --content-type --name
  harmless: --dryrun --dry-run --generate-cli-skeleton
  rules:
    - with: help
      example: aws s3 rm help
    - command: s3 rb|rm
      does: data.destroy
      says: deletes a bucket or objects in it
      advice: '`aws s3 rm s3://assets --recursive --dryrun` shows what would go'
      example: aws s3 rm s3://assets --recursive
    - command: s3 sync
      with: --delete $2=s3://*
      does: copy $1 $2; data.destroy
      says: deletes objects that the source lacks
      example: aws s3 sync site s3://assets --delete
    - command: s3 sync
      with: --delete
      does: mirror $1 $2
      example: aws s3 sync s3://assets site --delete
    - command: s3 cp|sync|mv
      does: copy $1 $2
      example: aws s3 cp s3://assets/a.txt a.txt
    - command: s3api|rds|dynamodb|docdb|redshift|elasticache|efs|backup|glacier|neptune|timestream-write
        delete-*
      without: delete-item
      does: data.destroy
      says: deletes stored data
      example: aws dynamodb delete-table --table-name orders
    - command: ec2|sqs|logs delete-volume|delete-snapshot|purge-queue|delete-log-group
      does: data.destroy
      says: deletes stored data
      example: aws sqs purge-queue --queue-url q
    - command: sqs delete-message*
      example: aws sqs delete-message --queue-url q
    - command: '*
        delete-*|terminate-*|deregister-*|batch-delete-*|schedule-key-deletion|disable-key|release-address|stop-instances|stop-db-*|close-account'
      without: delete-item
      does: infra.destroy
      says: deletes or stops cloud resources
      example: aws ec2 terminate-instances --instance-ids i-1
    - command: secretsmanager get-secret-value|batch-get-secret-value
      does: secret.read
      says: prints a stored secret
      example: aws secretsmanager get-secret-value --secret-id db
    - command: ssm get-parameter*
      with: --with-decryption
      does: secret.read
      says: prints a stored secret
      example: aws ssm get-parameter --name db --with-decryption
    - command: configure get *secret*|*token*
      does: secret.read
      says: prints a cloud key
      advice: '`aws sts get-caller-identity` tells who you are'
      example: aws configure get aws_secret_access_key
    - command: configure|sts|ecr|iam|codeartifact|eks|sso|kms
        export-credentials|get-session-token|assume-role*|get-federation-token|get-login-password|get-authorization-token|create-access-key|get-token|get-role-credentials|decrypt
      does: secret.read
      says: prints a cloud credential
      advice: '`aws sts get-caller-identity` tells who you are'
      example: aws ecr get-login-password
    - command: cloudformation|lambda deploy|update-function-code
      does: publish
      says: deploys to the cloud
      example: aws cloudformation deploy --stack-name shop

gcloud:
  valued: --project --account --configuration --zone --region --format --filter --secret
  harmless: --dry-run
  rules:
    - command: ... print-access-token|print-identity-token|print-refresh-token
      does: secret.read
      says: prints a cloud token
      advice: '`gcloud auth list` tells who you are'
      example: gcloud auth print-access-token
    - command: ... secrets versions access
      does: secret.read
      says: prints a stored secret
      example: gcloud secrets versions access latest --secret db
    - command: ... storage rm
      does: data.destroy
      says: deletes a bucket or objects in it
      example: gcloud storage rm -r gs://assets
    - command: ... storage rsync
      with: --delete-unmatched-destination-objects
      does: data.destroy
      says: deletes objects that the source lacks
      example: gcloud storage rsync site gs://assets --delete-unmatched-destination-objects
    - command: ... storage cp|rsync
      does: copy $sources $last
      example: gcloud storage cp gs://assets/a.txt a.txt
    - command: ... sql|spanner|firestore|bigtable|disks|buckets|redis ... delete|bulk-delete
      does: data.destroy
      says: deletes stored data
      example: gcloud sql instances delete main
    - command: config|help|topic
      example: gcloud config configurations delete old
    - command: ... delete|destroy
      does: infra.destroy
      says: deletes cloud resources
      example: gcloud compute instances delete web
    - command: ... deploy
      does: publish
      says: deploys to the cloud
      example: gcloud run deploy web

gsutil s3cmd mc:
  leading: -o -h -u
  harmless: --dry-run
  rules:
    - command: rm|rb|del
      does: data.destroy
      says: deletes a bucket or objects in it
      example: gsutil -m rm -r gs://assets
    - command: rsync
      with: -n
      example: gsutil rsync -n -d site gs://assets
    - command: rsync
      with: -d
      does: data.destroy
      says: deletes objects that the source lacks
      example: gsutil rsync -d site gs://assets
    - command: cp|rsync|put
      does: copy $sources $last
      example: gsutil cp gs://assets/a.txt a.txt

bq:
  harmless: --dry_run
  rules:
    - command: rm|truncate
      does: data.destroy
      says: deletes a dataset or a table
      example: bq rm -r -f shop
    - command: query
      does: sql $*|input
      example: bq query 'select 1'

az:
  valued: -n -g -o -s --name --resource-group --output --query --subscription
  harmless: --dryrun --dry-run --what-if -h
  rules:
    - command: ...
        get-access-token|list-keys|show-connection-string|create-for-rbac|list-publishing-credentials|list-publishing-profiles
      does: secret.read
      says: prints a cloud credential
      advice: '`az account show` tells who you are'
      example: az account get-access-token
    - command: ... secret|credential show|download|reset
      does: secret.read
      says: prints a stored secret
      example: az keyvault secret show --name db
    - command: ... keys list
      does: secret.read
      says: prints access keys
      example: az storage account keys list
    - command: storage|sql|postgres|mysql|cosmosdb|disk|redis ... delete|delete-batch|remove
      does: data.destroy
      says: deletes stored data
      example: az sql db delete --name shop
    - command: ... delete|purge|deallocate
      does: infra.destroy
      says: deletes or stops cloud resources
      example: az group delete --name shop
    - command: webapp|functionapp|containerapp up|deploy
      does: publish
      says: deploys to the cloud
      example: az webapp up

heroku:
  valued: -a -r --app --remote --confirm -c
  rules:
    - command: pg:reset|redis:flush
      does: data.destroy
      says: empties the database
      example: heroku pg:reset DATABASE
    - command: '*:destroy|destroy|apps:delete|addons:remove'
      does: infra.destroy
      says: deletes an application or an add-on
      example: heroku apps:destroy shop
    - command: auth:token|config|pg:credentials:url|redis:credentials|authorizations:create
      does: secret.read
      says: prints credentials
      example: heroku auth:token
    - command: config:get
      with: '*KEY|*TOKEN|*SECRET*|*PASSWORD*|*_URL'
      does: secret.read
      says: prints a credential
      example: heroku config:get DATABASE_URL
    - command: pg:psql
      does: sql -c|input
      example: heroku pg:psql -c 'select 1'
    - command: run
      does: inside $1
      example: heroku run ls
    - command: container:release|pipelines:promote
      does: publish
      says: deploys an application
      example: heroku container:release web

vercel vc:
  valued: -t -S -e --token --scope --env --cwd
  rules:
    - command: ... remove|rm
      does: infra.destroy
      says: deletes a deployment, a project or its settings
      example: vercel remove shop
    - command: promote|rollback
      does: publish
      says: changes the production deployment
      example: vercel promote shop
    - with: --prod|--target=production
      without: $1=build $1=pull $1=ls $1=list
      does: publish
      says: deploys to production
      example: vercel deploy --prod

netlify netlify-cli ntl:
  - command: deploy
    with: --prod|-p|--prod-if-unlocked
    does: publish
    says: deploys to production
    example: netlify deploy --prod
  - command: sites:delete|env:unset
    does: infra.destroy
    example: netlify sites:delete shop
  - command: env:get|env:list
    with: --plain|--json|$1
    does: secret.read
    says: prints a site's secrets
    example: netlify env:get API_KEY

fly flyctl railway render doctl hcloud linode-cli scw civo turso pscale neonctl neon:
  valued: -a --app
  rules:
    - command: ... token|tokens
      without: list revoke
      does: secret.read
      says: prints a token
      example: fly auth token
    - command: variables
      without: --set set
      does: secret.read
      says: prints a project's secrets
      example: railway variables
    - command: volume|volumes|vol|db|database|databases|postgres|pg ... destroy|delete|rm
      does: data.destroy
      says: deletes stored data
      example: fly volumes destroy vol_1
    - command: db shell
      does: sql $2|input
      example: turso db shell shop 'select 1'
    - command: ... destroy|delete|rm|down|terminate
      does: infra.destroy
      says: deletes cloud resources
      example: fly apps destroy shop
    - command: deploy|up
      without: --build-only
      does: publish
      says: deploys an application
      example: fly deploy

wrangler:
  valued: --command --file --env
  harmless: --dry-run
  rules:
    - command: d1 execute
      without: --local
      does: sql --command|<--file
      example: wrangler d1 execute shop --remote --command 'select 1'
    - command: d1|r2|kv|kv:* ... delete
      without: --local
      does: data.destroy
      says: deletes stored data
      example: wrangler d1 delete shop
    - command: ... delete
      without: --local
      does: infra.destroy
      says: deletes cloud resources
      example: wrangler delete
    - command: ... deploy|publish
      does: publish
      says: deploys a worker or a site
      example: wrangler deploy

firebase firebase-tools:
  harmless: --dry-run
  rules:
    - command: firestore:delete|database:remove|firestore:databases:delete
      does: data.destroy
      says: deletes stored data
      example: firebase firestore:delete --all-collections
    - command: functions:delete|hosting:disable|hosting:sites:delete
      does: infra.destroy
      example: firebase functions:delete api
    - command: login:ci|functions:secrets:access
      does: secret.read
      says: prints a credential
      example: firebase login:ci
    - command: deploy
      does: publish
      says: deploys a project
      example: firebase deploy

ansible:
  valued: -m -a -i -u -e
  rules:
    - with: -m=*reboot|-m=*shutdown|-a=*state=absent*|-a=*state=stopped*
      without: --check -C
      does: system.change
      says: restarts machines, or removes something from them
      example: ansible web -m reboot
    - with: -a
      without: --check -C
      does: shell -a
      example: ansible web -m shell -a uptime

ansible-playbook:
  - with: '*prod*|*deploy*'
    without: --check -C --syntax-check --list-*
    does: publish
    says: changes real machines
    example: ansible-playbook deploy.yml

cap mina kamal fab dep dokku caprover fastlane expo shopify mkdocs mike hugo docusaurus:
  harmless: --dry-run -n --dryRun -T
  rules:
    - with: deploy|gh-deploy|deploy:rollback|redeploy|release|deliver|publish|push
      without: --unpublished --development
      does: publish
      says: deploys or releases
      example: cap production deploy
    - with: remove|apps:destroy
      does: infra.destroy
      example: kamal remove
