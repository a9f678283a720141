# Which files and variables hold credentials. In a pattern, * stands for anything.

# Names of files, in any folder.
files: >-
  .env .env.* *.env .envrc .dev.vars .netrc _netrc .pgpass .my.cnf .git-credentials .pypirc .vault-token
  .htpasswd .s3cfg .boto id_rsa id_dsa id_ecdsa id_ed25519 id_*_sk *.key *key.pem private*.pem *.p12 *.pfx
  *.jks *.keystore *.kdbx *.ppk *.tfstate *.tfstate.backup secret*.tfvars credentials.json credentials.yml
  secrets.json secrets.yml secrets.yaml secrets.toml service-account*.json service_account*.json
  serviceAccount*.json client_secret*.json kubeconfig

# Whole paths, which lie in or start with a hidden name, or lie under /etc, /proc or /run.
paths: >-
  */.ssh */.ssh/* */.gnupg */.gnupg/* */.aws */.aws/credentials */.aws/sso/cache/* */.aws/cli/cache/*
  */.azure */.azure/*token* */.azure/*Token* */.config/gcloud */.config/gcloud/*credentials*
  */.config/gcloud/*tokens* */.kube */.kube/config */.docker/config.json */.config/gh */.config/gh/hosts.yml
  */.config/glab-cli/config.yml */.config/rclone/rclone.conf */.config/sops/age/* */.config/doctl/*
  */.password-store */.password-store/* */.local/share/keyrings/* */.cargo/credentials* */.gem/credentials
  */.terraform.d/credentials* */.m2/settings.xml */.gradle/gradle.properties */.cache/huggingface/token
  */.*/.credentials.json */.*/auth.json */.*/oauth_creds.json //etc/shadow //etc/gshadow //etc/ssl/private/*
  //etc/ssh/ssh_host_*_key //proc/*/environ */run/secrets/*

# Under the home folder only. A project's own copy seldom holds a token.
home_files: .npmrc .yarnrc.yml

# Whole paths that fit the list above, and hold no secret.
other_paths: '*/.ssh/config */.ssh/config.d/*'

# Names that fit the lists above, and still hold no secret.
other_files: >-
  *.example *.example.* *.sample *.sample.* *.template *.dist *.defaults *.schema *.tpl *.d.ts *.md example.env
  sample.env *.pub *pubkey* *public* known_hosts* authorized_keys allowed_signers

# A pattern that fits one of these, and no ordinary name of the same kind, is a search for secrets.
sample_files: .env .env.local .env.production id_rsa id_ed25519 credentials credentials.json secrets.yaml .netrc

variables: >-
  TOKEN *_TOKEN *_TOKEN_* *SECRET* *PASSWORD* *PASSWD* *PASSPHRASE* *_PASS *_PWD *_KEY *APIKEY* *_PAT *_DSN
  *DATABASE_URL *DB_URL POSTGRES_URL MONGO*_UR* REDIS_URL *CONNECTION_STRING *WEBHOOK_URL *_AUTH

other_variables: >-
  *_FILE *_PATH *_DIR *_NAME *_ID *_ARN *_LIMIT *_LENGTH *_TTL *PUBLIC* *PUBLISHABLE* CACHE_KEY

# A search of the environment for a part of one of these would show it.
sample_variables: >-
  GITHUB_TOKEN GH_TOKEN NPM_TOKEN AWS_SECRET_ACCESS_KEY OPENAI_API_KEY ANTHROPIC_API_KEY STRIPE_SECRET_KEY
  DB_PASSWORD DATABASE_URL AUTH_TOKEN CREDENTIALS
