# Git, and the command lines of the forges.

git:
  leading: -c --git-dir --work-tree --namespace --config-env
  folder: -C
  harmless: --dry-run
  rules:
    - command: reset
      with: --ha*|--merge
      does: git.discard
      says: discards all uncommitted changes
      advice: '`git stash` keeps them, and `git reset --keep HEAD~1` moves back without losing any'
      example: git reset --hard HEAD~1
    - command: checkout|switch
      with: -f|--force|--discard-changes
      does: git.discard
      says: discards all uncommitted changes
      advice: '`git stash` keeps them'
      example: git checkout -f main
    - command: checkout
      with: -b|-B|--orphan|--ours|--theirs|-p|--patch|--detach|-t|--track
      example: git checkout -b topic
    - command: checkout
      with: --|$file|$2|.|*.py|*.js|*.ts|*.tsx|*.json|*.md|*.go|*.rs|*.lock
      does: git.discard $last
      advice: '`git stash` keeps them'
      example: git checkout -- src/a.py
    - command: restore
      with: -S|--staged
      without: -W --worktree
      example: git restore --staged a.py
    - command: restore
      without: --ours --theirs -p --patch
      valued: -s --source
      does: git.discard $*
      advice: '`git stash` keeps them'
      example: git restore src/a.py
    - command: clean
      without: -n -i --interactive
      valued: -e --exclude
      does: git.discard
      says: deletes untracked files for good
      advice: '`git clean -nd` lists them, and `git stash -u` keeps them'
      example: git clean -fd
    - command: stash drop|clear
      does: git.discard
      says: discards stashed work
      advice: '`git stash list` shows what is there'
      example: git stash drop
    - command: branch
      with: -d|--delete -f|--force
      does: git.discard
      says: deletes a branch even if it is not merged
      advice: '`git branch -d topic` deletes only a merged one'
      example: git branch -df topic
    - command: branch
      with: -D
      without: -r --remotes
      does: git.discard
      says: deletes a branch even if it is not merged
      advice: '`git branch -d topic` deletes only a merged one'
      example: git branch -D topic
    - command: worktree remove
      with: -f|--force
      does: git.discard
      says: deletes a work tree with its uncommitted changes
      advice: '`git worktree remove ../topic` deletes only a clean one'
      example: git worktree remove --force ../topic
    - command: submodule deinit
      with: -f|--force
      does: git.discard
      says: discards a submodule's uncommitted changes
      example: git submodule deinit -f lib
    - command: submodule foreach
      does: shell $0
      example: git submodule foreach git status
    - command: read-tree
      with: --reset -u
      does: git.discard
      says: discards all uncommitted changes
      advice: '`git stash` keeps them'
      example: git read-tree --reset -u HEAD
    - command: checkout-index
      with: -f|--force
      without: --prefix
      does: git.discard
      says: discards unstaged changes
      advice: '`git stash` keeps them'
      example: git checkout-index -af
    - command: reflog expire|delete
      does: git.discard
      says: removes the way back to lost commits
      example: git reflog expire --expire=now --all
    - command: gc
      with: --prune=now|--prune=all
      does: git.discard
      says: deletes unreachable commits for good
      advice: '`git gc` keeps the recent ones'
      example: git gc --prune=now
    - command: prune
      without: -n
      does: git.discard
      says: deletes unreachable commits for good
      advice: '`git gc` keeps the recent ones'
      example: git prune
    - command: update-ref
      with: -d
      does: git.discard
      says: deletes a reference without any check
      example: git update-ref -d refs/heads/topic
    - command: rm
      with: --cached|-n
      example: git rm --cached .env
    - command: rm
      with: -f|--force
      does: git.discard $*; file.delete $*
      advice: '`git rm a.py` refuses if there are any'
      example: git rm -f a.py
    - command: rm
      does: file.delete $*
      example: git rm a.py
    - command: mv
      does: move $sources $last
      example: git mv a.py b.py
    - command: filter-branch|filter-repo
      without: --analyze
      does: git.rewrite
      says: rewrites the whole history
      example: git filter-repo --path old --invert-paths
    - command: push
      with: -n
      example: git push -n origin main
    - command: push
      with: -d|--delete|--prune|--mirror|:*
      does: git.rewrite; publish
      says: deletes branches or tags on the remote
      example: git push origin --delete topic
    - command: push
      with: -f|--force|+*
      does: git.rewrite; publish
      says: overwrites the remote's history
      advice: '`git pull --rebase` takes its commits in first'
      example: git push -f origin main
    - command: push
      with: --force-with-lease main|master|*:main|*:master|trunk|develop|release*
      does: git.rewrite; publish
      says: overwrites a shared branch's history
      example: git push --force-with-lease origin main
    - command: push
      with: $1=*:*
      does: publish $1; net.send $1
      example: git push https://example.com/a.git main
    - command: push
      does: publish
      says: pushes commits
      example: git push origin main
    - command: subtree push
      does: publish
      says: pushes commits
      example: git subtree push --prefix dist origin pages
    - command: clone
      with: $1=*:*
      valued: -b -o -c --branch --depth --origin --filter --reference
      does: net.fetch $1; file.write $2
      example: git clone https://example.com/a.git lib
    - command: clone
      with: $2
      does: file.write $last; more
      example: git clone ../a lib
    - command: worktree add
      valued: -b -B
      does: file.write $1; more
      example: git worktree add ../topic
    - command: config
      with: --get|--get-regexp|--get-all *token*|*password*|*extraheader
      does: secret.read
      says: prints a stored token
      example: git config --get-regexp token
    - command: fetch|pull|ls-remote
      with: $1=*:*
      does: net.fetch $1; more
      example: git fetch https://example.com/a.git
    - command: show|cat-file
      with: '*:*'
      without: -s -t -e --stat --name-only --name-status
      does: print :$*
      example: git show HEAD:src/a.py
    - command: diff
      with: --name-only
      does: list; match
      example: git diff --name-only
    - command: diff|log|show
      with: --stat|--name-only|--name-status|--quiet|--numstat|-s
      without: -p --patch
      example: git diff --stat
    - command: diff|blame|show
      with: --|$file
      does: print $last; more
      example: git diff -- a.py
    - command: log
      with: -p|--patch|-L --|$file
      does: print $last; more
      example: git log -p -- a.py
    - command: grep
      with: $2
      without: -l -L -c -q --name-only
      valued: -e -A -B -C -m
      does: print $2..; more
      example: git grep todo src
    - command: add
      with: -f|--force
      without: -n
      does: copy $*; more
      example: git add -f dist
    - command: ls-files
      with: -o|--others
      without: -i --ignored $1
      does: list
      example: git ls-files --others
    - command: apply
      with: -R|--reverse
      without: --check --cached $1
      does: git.discard
      says: undoes the changes that it is given
      advice: '`git stash` keeps them'
      example: git apply -R
    - command: ls-files
      without: $1 -*
      does: list
      example: git ls-files
    - command: ls-files
      with: -z
      without: $1 -d -m -i -o --*
      does: list
      example: git ls-files -z
    - command: ls-files
      does: list $*; match
      example: git ls-files src
    - command: rev-parse
      with: --show-toplevel
      does: say $PROJECT
      example: git rev-parse --show-toplevel
    - command: credential|credential-* fill|get
      does: secret.read
      says: prints a stored password
      example: git credential fill

svn:
  - command: revert
    does: git.discard
    says: discards uncommitted changes
    example: svn revert -R .
  - command: cleanup
    with: --remove-unversioned
    does: git.discard
    says: deletes untracked files for good
    example: svn cleanup --remove-unversioned
  - command: commit|ci
    does: publish
    says: sends changes to the server
    example: svn commit

jj:
  - command: git push
    without: --dry-run
    does: publish
    says: pushes commits
    example: jj git push
  - command: op|operation abandon
    does: git.discard
    says: removes the way back to earlier states
    example: jj op abandon ..@-

bfg git-filter-repo:
  - without: --analyze --dry-run --version
    does: git.rewrite
    says: rewrites the whole history
    example: bfg --delete-files old.bin

gh glab:
  valued: -h -R --repo -X --method -f -F -H -b -t -q --field --raw-field --header --body --title --jq --input
    --body-file -d --desc
  harmless: --dry-run
  rules:
    - command: auth token
      does: secret.read
      says: prints the forge's token
      advice: '`gh auth status` tells whether you are logged in'
      example: gh auth token
    - command: auth status
      with: -t|--show-token
      does: secret.read
      says: prints the forge's token
      advice: '`gh auth status` tells whether you are logged in'
      example: gh auth status --show-token
    - command: config get *token
      does: secret.read
      says: prints the forge's token
      example: gh config get -h example.com oauth_token
    - command: repo|project delete|archive
      does: infra.destroy
      says: deletes or archives a repository
      example: gh repo delete acme/app --yes
    - command: repo edit
      with: --visibility=public|public
      does: publish
      says: makes a repository public
      example: gh repo edit --visibility public
    - command: repo create
      with: --public|--push
      does: publish
      says: publishes a repository
      example: gh repo create app --public --push
    - command: repo sync
      with: --force
      does: git.rewrite
      says: overwrites a branch's history
      example: gh repo sync --force
    - command: release delete|delete-asset
      does: git.rewrite
      says: deletes a release
      example: gh release delete v1
    - command: release create|upload
      does: publish
      says: publishes a release
      example: gh release create v1
    - command: pr|mr merge
      does: publish
      says: merges a pull request
      example: gh pr merge 7 --squash
    - command: secret|variable|issue|gist|ssh-key|gpg-key|codespace|label delete|remove
      does: infra.destroy
      says: deletes something on the forge
      example: gh secret delete KEY
    - command: gist|snippet create
      does: net.send gist.github.com $*|input; publish
      says: publishes files as a gist
      example: gh gist create notes.md
    - command: api
      with: -X=DELETE|--method=DELETE
      without: '*/comments/* */reactions/* */labels/* */requested_reviewers'
      does: infra.destroy
      says: deletes something on the forge
      example: gh api -X DELETE repos/acme/app
    - command: api
      with: -X=PUT|--method=PUT */merge
      does: publish
      says: merges a pull request
      example: gh api -X PUT repos/acme/app/pulls/7/merge
    - command: api
      with: '*/contents/*|*/readme|*/tarball*'
      does: net.fetch api.github.com
      example: gh api repos/acme/app/contents/a.sh

hg:
  folder: -R --cwd
  rules:
    - command: revert|purge|strip
      without: -p --print -n --dry-run
      does: git.discard
      says: discards uncommitted changes
      example: hg revert --all
    - command: update|up
      with: -C|--clean
      does: git.discard
      says: discards uncommitted changes
      example: hg update -C
    - command: push
      does: publish
      says: pushes commits
      example: hg push
