# Version 1 as it was released, so that an update can tell what a user has changed.
version: 1
policies:
  - name: No writing
    caller_tags: [coding-agent, read-only]
    target_tags: [file-write]
    action: deny
    priority: 750
  - name: Only commands that read
    caller_tags: [coding-agent, read-only]
    target_tags: [shell]
    action: deny
    priority: 750
    when:
      - argument: '@command'
        operator: not_matches
        value:
          - '(ls|cat|head|tail|wc|grep|rg|find|tree|stat|file|du|df|diff|cmp|pwd|cd|echo|printf|which|basename)( .*)?'
          - '(LC_ALL=C )?(dirname|realpath|sort|cut|tr|nl|jq|test|\[|\[\[|true|false|whoami|uname)( .*)?'
          - 'date( -u)?( \+.*)?|uniq( -\w+)*|xargs( -[0r]+)* (grep|wc|cat|ls)( .*)?|git stash list'
          - 'sed -n [0-9,$]+p( [^-]\S*)*'
          - 'git( -C \S+| --no-pager)* ((status|log|diff|show|blame|grep|ls-files|rev-parse)( .*)?|(branch|remote|tag)( -[avr]+| --list| --show-current)*)'
  - name: No options that write
    caller_tags: [coding-agent, read-only]
    target_tags: [shell]
    action: deny
    priority: 750
    when:
      - argument: '@command'
        operator: matches
        value:
          - 'find( .*)? -(delete|exec\w*|ok\w*|fls|fprint\w*)( .*)?'
          - '(sort|tree)( .*)? (-\w*o|--o|--co).*'
          - 'git( .*)? (--ou|--ext-|--op|-\w*O).*'
          - '(printf|test|\[\[?)( .*)? -v.*|(find|sort|tree|rg|git) .*(\$\(|`).*'
          - 'rg( .*)? --(pre|hostname-bin)[= ].*'
