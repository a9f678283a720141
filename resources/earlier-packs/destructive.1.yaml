# Version 1 as it was released, so that an update can tell what a user has changed.
version: 1
policies:
  - name: Deleting whole trees
    action: deny
    priority: 800
    when:
      - argument: '@command'
        operator: matches
        value:
          - 'rm( .*)? (-[a-zA-Z]*[rR][a-zA-Z]*|--r\w*)( .*)?'
      - argument: '@path'
        operator: glob
        value:
          - '/'
          - '/*'
          - '~/'
          - '~/*'
          - '/home/*'
          - '**/.git'
  - name: Changing whole trees
    action: deny
    priority: 800
    when:
      - argument: '@command'
        operator: matches
        value:
          - '(chmod|chown)( .*)? (-[a-zA-Z]*R[a-zA-Z]*|--rec\w*)( .*)?'
      - argument: '@path'
        operator: glob
        value:
          - '/'
          - '/*'
          - '~/'
          - '/home/*'
  - name: Destructive commands
    target_tags: [shell]
    action: deny
    priority: 800
    when:
      - argument: '@command'
        operator: matches
        value:
          - 'rm( .*)? (-[a-zA-Z]*[rR][a-zA-Z]*|--r\w*)( .*)? (\.|\.\.|\*|\./\*|\.\./\*|\$\{?PWD\}?|\$\{?\w+\}?/\*?)/?( .*)?'
          - 'git (reset( \S+)* --ha\w*|clean( \S+)* (-[dqxX]*f[dfqxX]*|--f\w*)|stash clear)( .*)?'
          - 'git (checkout( \S+)* (\./?|-f|--force)|restore( --| -W| --source\S*|( \S+)* --worktree( \S+)*)* \./?)( .*)?'
          - 'git push( \S+)* (-[a-zA-Z]*f[a-zA-Z]*|--force|--mirror|\+\S+)( .*)?'
          - '(mkfs\S*|wipefs|shred|blkdiscard|shutdown|reboot|poweroff)( .*)?'
          - 'find (/|~|\$HOME)/?( .*)? -delete( .*)?'
  - name: Writing to disks
    target_tags: [file-write]
    action: deny
    priority: 800
    when:
      - argument: '@path'
        operator: glob
        value:
          - '/dev/sd*'
          - '/dev/nvme*'
          - '/dev/vd*'
          - '/dev/mmcblk*'
          - '/dev/mapper/*'
