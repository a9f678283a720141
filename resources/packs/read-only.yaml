title: Read-only agent
summary: Coding agents, and any tagged read-only, may look but not write, and run only commands that read.
version: 2
policies:
  # No effect does not mean no change, since any unknown program has none. So these list what may run.
  - name: No writing
    caller_tags: [coding-agent, read-only]
    target_tags: [file-write]
    action: deny
    priority: 950
  - name: Only commands that read
    caller_tags: [coding-agent, read-only]
    target_tags: [shell]
    action: deny
    priority: 950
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
    priority: 950
    when:
      - argument: '@command'
        operator: matches
        value:
          - 'find( .*)? -(delete|exec\w*|ok\w*|fls|fprint\w*)( .*)?'
          - '(sort|tree)( .*)? (-\w*o|--o|--co).*'
          - 'git( .*)? (--ou|--ext-|--op|-\w*O).*'
          - '(printf|test|\[\[?)( .*)? -v.*|(find|sort|tree|rg|git) .*(\$\(|`).*'
          - 'rg( .*)? --(pre|hostname-bin)[= ].*'
  - name: No tools that run or change things
    caller_tags: [coding-agent, read-only]
    allow_functions: [execute_code, process_manage, skill_manage, cronjob_manage]
    action: deny
    priority: 950
  - name: No changes through other tools
    caller_tags: [coding-agent, read-only]
    action: deny
    priority: 950
    when:
      - {argument: '@effect', operator: in, value: [file.write, file.delete, data.destroy]}
