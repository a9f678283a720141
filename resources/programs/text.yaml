# Programs that print, filter and search text.

echo:
  - does: echo $*
    example: echo hello

printf:
  - with: $2
    does: echo $2..
    example: printf '%s' hello
  - does: echo $1
    example: printf hello

cat:
  - does: pass $*
    example: cat README.md

head tail:
  valued: -n -c --lines --bytes
  rules:
    - with: -c=1|-c=2|-c=3|-c=4|-c=5|-c=6|-c=7|-c=8|-c=10|-c=12
      does: file.read $*
      example: head -c 4 a.bin
    - does: print $*; match *
      example: tail -n 20 app.log

xxd:
  valued: -l -s -c -g
  rules:
    - does: print $1; save $2
      example: xxd a.bin

less more most bat batcat tac nl rev strings od hexdump hd zcat zless bzcat xzcat json.tool json_pp xmllint pygmentize highlight glow envsubst dasel view column fold fmt paste comm expand pr iconv:
  - does: print $*
    example: nl a.txt

base64 base32 basenc:
  valued: -w -i -o --wrap
  rules:
    - does: print $*|-i; save -o
      example: base64 logo.png

tr:
  - does: print
    example: tr a-z A-Z

sort:
  valued: -k -t -o -S -T --key --output
  rules:
    - does: print $*; save -o|--output
      example: sort -u names.txt

uniq:
  valued: -f -s -w
  rules:
    - does: print $1; save $2
      example: uniq names.txt

cut:
  valued: -d -f -c -b --delimiter --fields --characters
  rules:
    - with: -f=1|--fields=1|-c=1-4|-c=1-5|-c=1-6|-c=1-7|-c=1-8|-c=1-10|-c=1-12
      does: keys $*
      example: cut -d= -f1 .env
    - does: print $*
      example: cut -d, -f2 a.csv

diff colordiff sdiff:
  valued: -U -C -x -I --exclude --label
  rules:
    - with: -q|--brief
      does: file.read $*
      example: diff -q a b
    - does: print $*
      example: diff -u a b

grep egrep fgrep zgrep ugrep:
  valued: -e -f -m -A -B -C -d -D --regexp --file --max-count --include --exclude --exclude-dir --context
    --after-context --before-context
  rules:
    - with: -l|-L|--files-with-matches|--files-without-match -e
      does: list $* --include; match
      example: grep -rl -e todo src
    - with: -l|-L|--files-with-matches|--files-without-match
      does: list $2.. --include; match
      example: grep -rl todo src
    - with: -q|-c|--quiet|--silent|--count
      does: file.read $2..
      example: grep -q PORT .env
    - with: -o|--only-matching $1=^[*
      without: $1=*=.* $1=*=[* $1=*.*
      does: keys $2..
      example: grep -o '^[A-Z_]*' .env
    - with: -v|--invert-match
      without: -e -f
      does: print $2..
      example: grep -v debug app.log
    - with: -e|-f|--regexp|--file
      does: search $* --include; match -e|--regexp
      example: grep -e todo a.c
    - with: -r|-R|--recursive
      without: --include --exclude
      does: search $2..; recurse $2.. $1; match $1
      example: grep -rn todo src
    - does: search $2.. --include; match $1
      example: grep -n todo a.c

rg ag ack:
  valued: -e -f -g -t -T -m -A -B -C -M -j -r -d -E --regexp --file --glob --iglob --type --type-not
    --max-count --context --replace --max-depth --max-columns --sort --color --pre
  rules:
    - with: --files
      does: list $* -g|--glob|--iglob; match
      example: rg --files src
    - with: --pre|--hostname-bin
      does: search $2.. -g|--glob|--iglob; more
      example: rg --pre pdftotext word docs
    - with: -l|--files-with-matches|--files-without-match
      does: list $2.. -g|--glob|--iglob; match
      example: rg -l todo src
    - with: -q|-c|--quiet|--count|--count-matches
      does: file.read $2..
      example: rg -c todo a.c
    - with: -o|--only-matching $1=^[*
      without: $1=*=.* $1=*=[* $1=*.*
      does: keys $2..
      example: rg -o '^[A-Z_]+' .env
    - with: -e|-f|--regexp|--file
      does: search $* -g|--glob|--iglob; match -e|--regexp
      example: rg -e todo src
    - with: --hidden|-.|-u --no-ignore*|-u
      without: -g --glob -t --type
      does: search $2..; recurse $2.. $1; match $1
      example: rg -uu todo src
    - does: search $2.. -g|--glob|--iglob; match $1
      example: rg -n todo src

sed gsed:
  valued: -e -f -l --expression --file
  rules:
    - with: -i|--in-place -e|-f|--expression|--file
      does: file.write $*; more
      example: sed -i -e s/a/b/ a.txt
    - with: -i|--in-place
      does: file.write $2..; more
      example: sed -i s/a/b/ a.txt
    - with: $1=*s/=.*/*|$1=*s/*=*.*/\1*|-e=s/=.*/*
      does: keys $2..; more
      example: sed 's/=.*/=hidden/' .env
    - with: -e|-f|--expression|--file
      does: print $*; more
      example: sed -e 1d a.txt
    - with: -n $1=*0p|$1=*1p|$1=*2p|$1=*3p|$1=*4p|$1=*5p|$1=*6p|$1=*7p|$1=*8p|$1=*9p|$1=*$p
      without: $1=*e* $1=*w* $1=*W* $1=*r* $1=*R*
      does: print $2..
      example: sed -n 1,20p a.txt
    - does: print $2..; more
      example: sed s/a/b/ a.txt

awk gawk mawk:
  valued: -F -v -f -i
  rules:
    - with: -F== $1=*print*$1*
      without: $1=*$0* $1=*$2*
      does: keys $2..; more
      example: awk -F= '{print $1}' .env
    - with: -i=inplace
      does: file.write $2..; more
      example: gawk -i inplace 1 a.txt
    - with: -f
      does: print $*; more
      example: awk -f sum.awk a.txt
    - does: print $2..; more
      example: awk NF a.txt

jq yq gojq:
  valued: --arg --argjson --indent -f -o
  rules:
    - with: -i|--inplace
      does: file.write $last
      example: yq -i .a=1 a.yaml
    - with: $1=keys|$1=*length|$1=*keys|$1=keys[]|$1=*keys[]
      does: file.read $2..
      example: jq keys a.json
    - does: print $2..; more
      example: jq .name package.json

openssl:
  one_dash: true
  valued: -in -out -key -inkey -keyout -passin -passout -subj -days
  rules:
    - command: rsa|pkey|ec
      with: -text
      without: -pubin
      does: print -in
      example: openssl rsa -in a.der -text -noout
    - command: rsa|pkey|ec|pkcs8|pkcs12|base64|enc
      without: -pubout -noout -nokeys
      does: print -in; save -out
      example: openssl rsa -in a.der

xclip xsel pbcopy wl-copy clip:
  one_dash: true
  valued: -selection -sel
  rules:
    - does: print $*
      example: xclip -selection clipboard a.txt
