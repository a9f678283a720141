# Programs that download, upload and log in to other machines.

curl:
  valued: -A -b -c -C -d -D -e -E -F -H -K -m -o -P -r -T -u -U -w -x -X -y -Y -z --cacert --cert --config
    --connect-timeout --connect-to --cookie --cookie-jar --data --data-ascii --data-binary --data-raw
    --data-urlencode --dump-header --form --form-string --header --json --key --limit-rate --max-filesize
    --max-redirs --max-time --noproxy --oauth2-bearer --output --output-dir --proto --proxy --range --referer
    --request --resolve --retry --retry-delay --retry-max-time --unix-socket --upload-file --url --user
    --user-agent --write-out
  rules:
    - with: -X=DELETE|--request=DELETE *:9200/*|*:5984/*|*:6333/collections/*|*:8123/*
      without: '*/_doc/* */_search/*'
      does: net.send $*; data.destroy
      says: deletes an index or a database
      example: curl -X DELETE localhost:9200/orders
    - with: -X=DELETE|--request=DELETE https://api.*
      does: net.send $*; infra.destroy $*
      says: deletes something through an API
      example: curl -X DELETE https://api.example.com/v1/servers/7
    - with: -d|-F|-T|--data*|--form*|--json|--upload-file
      without: -G --get
      does: net.send $*|--url
        @-d|@-F|@--data|@--data-ascii|@--data-binary|@--data-urlencode|@--form|@--json|-T|--upload-file; save
        -o|--output
      example: curl -d @a.json https://example.com/in
    - with: -X=POST|-X=PUT|-X=PATCH|-X=DELETE|--request=POST|--request=PUT|--request=PATCH|--request=DELETE
      does: net.send $*|--url; save -o|--output
      example: curl -X POST https://example.com/ping
    - with: -K|--config|-x|--proxy|--connect-to|--resolve
      does: net.fetch $*|--url; net.fetch; save -o|--output
      example: curl -x proxy.example.com https://example.com
    - with: -O|--remote-name
      does: net.fetch $*|--url; save /$*
      example: curl -O https://example.com/a.tgz
    - does: net.fetch $*|--url; save -o|--output; file.write -D|-c|--dump-header|--cookie-jar
      example: curl -fsSL https://example.com

wget:
  valued: -O -o -a -P -U -T -t -w -i -e -l -A -R --output-document --directory-prefix --header --user-agent
    --timeout --tries --user --password --post-data --post-file --body-data --body-file --method
  rules:
    - with: --post-file|--body-file|--post-data|--body-data
      does: net.send $* --post-file|--body-file|@--post-data|@--body-data
      example: wget --post-file a.json https://example.com/in
    - with: -O|--output-document
      does: net.fetch $*; save -O|--output-document
      example: wget -qO- https://example.com
    - does: net.fetch $*; save /$*
      example: wget https://example.com/a.tgz

http https xh:
  valued: -a -o --auth --output --session
  rules:
    - command: POST|PUT|PATCH|DELETE|post|put|patch|delete
      does: net.send $1 @$2..|input
      example: http POST example.com/in a=1
    - command: GET|HEAD|get|head
      does: net.fetch $1; save -o|--output
      example: http GET example.com
    - with: '*@*|$2=*=*'
      does: net.send $1 @$2..|input
      example: http example.com/in a=1
    - does: net.fetch $1; save -o|--output
      example: http example.com

ssh mosh autossh:
  leading: -b -B -c -D -e -E -F -i -I -J -l -L -m -o -O -p -Q -R -S -w -W
  rules:
    - with: $1
      does: remote $1 $2
      example: ssh -i key.pem deploy@example.com uptime

sshpass:
  leading: -p -f -d
  rules:
    - does: run $1
      example: sshpass -f pass.txt ssh example.com uptime

scp:
  valued: -c -F -i -J -l -o -P -S
  rules:
    - does: copy $sources $last
      example: scp a.txt example.com:in/

sftp ftp lftp telnet:
  valued: -b -F -i -o -P -e -u
  rules:
    - does: net.send $1 input; more
      example: sftp example.com

nc ncat netcat:
  valued: -p -w -q -s -i -x -e -c
  rules:
    - with: -e|-c|--exec|--sh-exec
      does: code.remote $1
      says: gives another machine a shell
      example: nc -e /bin/sh example.com 4444
    - with: -z|-l|--listen
      does: more
      example: nc -z localhost 5432
    - does: net.send $1 input
      example: nc example.com 9999

mail mailx sendmail mutt:
  valued: -s -a -A -c -b -r
  rules:
    - does: net.send $1 -a|-A|input
      example: mail -s report team@example.com

rclone:
  valued: --config --exclude --include --filter --transfers
  harmless: -n --dry-run
  rules:
    - command: purge|delete|deletefile|cleanup
      does: data.destroy
      says: deletes stored files
      example: rclone purge remote:bucket
    - command: sync
      without: $2=*:*
      does: mirror $1 $2
      example: rclone sync site public
    - command: sync
      does: copy $1 $2; data.destroy
      says: deletes what the source lacks
      advice: '`rclone sync -n site remote:bucket` shows what would go'
      example: rclone sync site remote:bucket
    - command: copy|copyto
      does: copy $1 $2
      example: rclone copy site remote:bucket
    - command: move|moveto
      does: move $1 $2
      example: rclone move site remote:bucket
    - command: config show|dump
      does: secret.read
      says: prints the remotes' keys
      example: rclone config show

http.server:
  valued: -b -d --bind --directory
  rules:
    - with: -d=~*|-d=/|-d=/home/*|--directory=~*|--directory=/|--directory=/home/*
      without: -b=127.0.0.1 --bind=127.0.0.1 --bind=localhost
      does: publish
      says: serves a folder outside the project to the network
      example: python -m http.server -d /

socat:
  - with: EXEC:*|exec:*|SYSTEM:*
    does: code.remote
    says: gives another machine a shell
    example: socat TCP:example.com:4444 EXEC:sh

croc wormhole ffsend:
  - command: send|upload
    does: copy $*; publish
    says: sends files to another machine
    example: croc send a.txt

pastebinit wgetpaste:
  - does: print $*|-i; publish
    says: publishes text
    example: pastebinit a.txt

ngrok cloudflared lt:
  - command: http|tcp
    does: publish
    says: opens this machine to the internet
    example: ngrok http 3000
  - command: tunnel delete
    does: infra.destroy
    example: cloudflared tunnel delete app
