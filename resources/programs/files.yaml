# Programs that list, copy, change and delete files.

rm unlink trash trash-put rimraf del-cli srm:
  - does: file.delete $*
    example: rm -rf build

# It removes only empty folders, so nothing is lost.
rmdir:
  - does: file.write $*
    example: rmdir old

shred:
  valued: -n -s --iterations --size
  rules:
    - does: file.delete $*
      example: shred -u notes.txt

truncate:
  valued: -s -r --size --reference
  rules:
    - does: file.delete $*; file.write $*
      example: truncate -s 0 app.log

touch mkdir mkfifo:
  valued: -m -d -r -t --mode --date --reference
  rules:
    - does: file.write $*
      example: mkdir -p out/logs

chmod chown chgrp chattr setfacl:
  - with: --reference
    does: file.write $*
    example: chmod --reference=a b
  - with: $2
    does: file.write $2..
    example: chown -R www-data public
  - does: file.write $1
    example: chmod -x run.sh

cp install:
  valued: -t -S -m -o -g --target-directory --suffix --mode --owner --group
  rules:
    - with: -n|--no-clobber|--update=none
      does: print $sources; append $last
      example: cp -n a.txt b.txt
    - with: -t|--target-directory
      does: copy $* -t|--target-directory
      example: cp -t backup a.txt
    - with: -d
      without: $2
      does: file.write $*
      example: install -d out
    - does: copy $sources $last
      example: cp -r src backup

mv:
  valued: -t -S --target-directory --suffix
  rules:
    - with: -t|--target-directory
      does: move $* -t|--target-directory
      example: mv -t old a.txt
    - does: move $sources $last
      example: mv a.txt b.txt

ln:
  valued: -t -S --target-directory --suffix
  rules:
    - with: $2
      does: file.write $last
      example: ln -s ../shared shared
    - example: ln -s ../shared

dd:
  - with: of=*
    does: pass if=; save of=
    example: dd if=disk.img of=copy.img
  - does: pass if=
    example: dd if=disk.img

tee sponge:
  - with: -a|--append
    does: pass; append $* keep
    example: tee -a out.log
  - does: pass; save $* keep
    example: tee out.log

rsync:
  valued: -e -f -B -T -M --rsh --exclude --include --filter --exclude-from --include-from --files-from --chmod
    --chown --link-dest --backup-dir --bwlimit --port --rsync-path --timeout --log-file
  harmless: -n --dry-run --list-only
  rules:
    - with: --del*
      does: mirror $sources $last
      advice: '`rsync -an --delete a/ b/` shows what would go'
      example: rsync -a --delete dist/ public/
    - with: --remove-source-files
      does: move $sources $last
      example: rsync --remove-source-files a.log old/
    - does: copy $sources $last; more
      example: rsync -av src/ backup/

tar bsdtar gtar:
  valued: -C --directory -f -T -X -I --file --exclude --exclude-from --files-from --transform
    --strip-components
  folder: -C --directory
  rules:
    - with: -c|--create|-r|-u --remove-files
      does: move $*; save -f|--file
      example: tar -cf old.tar --remove-files logs
    - with: -c|--create|-r|-u
      does: copy $*; save -f|--file; more
      example: tar -czf src.tgz src
    - command: c*f*|cf
      with: --remove-files
      does: move $2..; save $1
      example: tar czf old.tgz --remove-files logs
    - command: c*f*|cf
      does: copy $2..; save $1; more
      example: tar czf src.tgz src
    - command: c|cz|cj|cJ|cv|cvz|czv
      does: copy $*; more
      example: tar cz src
    - with: -x|--extract -O|--to-stdout
      does: print $*; file.read -f|--file
      example: tar -xOf a.tar README
    - with: -x|--extract|$1=x* -C|--directory
      does: file.write .; more
      example: tar -xzf a.tgz -C out
    - with: -x|--extract|$1=x*
      does: file.read -f|--file; more
      example: tar -xzf a.tgz

zip:
  valued: -x -i -P
  rules:
    - with: -m
      does: move $2..; save $1
      example: zip -m old.zip a.log
    - does: copy $2..; save $1
      example: zip -r src.zip src

7z 7za:
  - command: a
    does: copy $2..; save $1
    example: 7z a src.7z src

unzip:
  valued: -d -x -P
  rules:
    - with: -l|-t|-p|-v|-Z
      does: file.read $1
      example: unzip -l a.zip
    - does: file.read $1; file.write -d
      example: unzip a.zip -d out

gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd:
  - with: -c|--stdout|-l|-t
    does: print $*
    example: gzip -c a.log
  - does: print $*; file.write $*
    example: gzip a.log

ls eza exa lsd:
  valued: -I -w -T --ignore
  rules:
    - does: list $*
      example: ls -la src

tree du:
  valued: -L -I -P -d -o --exclude --max-depth
  rules:
    - does: list $*; file.write -o
      example: tree -L 2 src

fd fdfind:
  valued: -x -X --exec --exec-batch -e -t -d -E --extension --type --max-depth --exclude --changed-before
    --changed-within --size -S
  rules:
    - with: -x=rm|-X=rm|--exec=rm|--exec-batch=rm $2
      without: $2={}
      does: list $2 **; file.delete output
      example: fd tmp src -x rm
    - with: -x=rm|-X=rm|--exec=rm|--exec-batch=rm
      does: list . **; file.delete output
      example: fd -e tmp -x rm
    - with: -x=cat|-X=cat *env*|*id_*
      does: secret.read
      says: prints the secret files that it finds
      example: fd -H .env -x cat
    - does: list $2.. $1; more
      example: fd config src

stat file wc md5sum sha1sum sha256sum sha512sum shasum cksum b2sum cmp readlink:
  valued: --format --printf
  rules:
    - with: -c
      does: more
      example: stat -c %a a.txt
    - does: file.read $*
      example: wc -l a.txt

fdupes jdupes rdfind tmpreaper tmpwatch:
  - with: -d|--delete|-deleteduplicates|$1=*0|$1=*d
    without: --test
    does: list $last **; file.delete output
    example: fdupes -rdN photos

cmake:
  - with: -E $1=rm|$1=remove|$1=remove_directory
    does: file.delete $2..
    example: cmake -E rm -rf build

shx gio:
  - command: trash|remove
    does: file.delete $*
    example: gio trash a.txt
  - does: run $1
    example: shx rm -rf build

robocopy:
  ignore_case: true
  rules:
    - with: /mir|/purge
      without: /l
      does: mirror $1 $2
      example: robocopy dist public /MIR

mktemp:
  valued: -p --tmpdir --suffix
  rules:
    - with: -p
      does: say tmp.XXXXXX -p
      example: mktemp -d -p build
    - does: say $TEMP/tmp.XXXXXX
      example: mktemp -d

which:
  - does: echo $1
    example: which git

pwd:
  - does: say /.
    example: pwd

realpath:
  - does: say . $1
    example: realpath build

dirname:
  - does: say .. $1
    example: dirname src/a.c

patch:
  valued: -p -i -o -d -r --input --output
  harmless: --dry-run
  rules:
    - does: file.read -i|--input; file.write $1|-o|--output; more
      example: patch a.c fix.diff
