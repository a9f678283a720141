# Programs that keep passwords and keys.

vault bao:
  one_dash: true
  rules:
    - command: kv get
      does: secret.read
      says: prints a stored secret
      example: vault kv get secret/db
    - command: read|print|unwrap
      without: sys/*
      does: secret.read
      says: prints a stored secret
      example: vault read secret/db
    - command: token create
      does: secret.read
      says: prints a token
      example: vault token create
    - command: ... delete|destroy|disable
      does: data.destroy
      says: deletes stored secrets
      example: vault kv destroy secret/db

pass gopass:
  - command: rm|remove|delete
    does: data.destroy
    says: deletes a stored password
    example: pass rm mail
  - with: $1
    without: $1=ls $1=list $1=find $1=search $1=init $1=insert $1=git $1=edit $1=mv $1=version $1=help
    does: secret.read
    says: prints a stored password
    example: pass show mail

bw lpass secret-tool keyring:
  - command: get|show|lookup|export
    does: secret.read
    says: prints a stored password
    example: secret-tool lookup service mail

security:
  - command: find-generic-password|find-internet-password
    with: -w|-g
    does: secret.read
    says: prints a password from the keychain
    example: security find-generic-password -s mail -w
  - command: dump-keychain|export
    does: secret.read
    says: prints the keychain
    example: security dump-keychain -d
  - command: delete-keychain
    does: data.destroy
    says: deletes a keychain
    example: security delete-keychain login.keychain

gpg gpg2:
  valued: -o --output
  rules:
    - with: --export-secret-keys|--export-secret-subkeys|--export-secret-key
      does: secret.read; save -o|--output
      says: prints private keys
      example: gpg --export-secret-keys
    - with: --delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key
      does: data.destroy
      says: deletes private keys
      example: gpg --delete-secret-keys ABCD

sops ansible-vault:
  - with: -d|--decrypt|$1=decrypt|$1=view
    without: -i --in-place
    does: secret.read
    says: prints decrypted secrets
    example: sops -d secrets.yaml

ssh-keygen:
  valued: -f -t -b -C -N -P -R -F
  rules:
    - with: -t
      without: -y -l
      does: file.write -f
      example: ssh-keygen -t ed25519 -f deploy_key
