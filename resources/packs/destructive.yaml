title: Prevent lost work
summary: No wiping of disks or whole trees. Deleting outside the project, losing work in git, system changes and downloaded scripts wait for you.
version: 2
recommended: true
replaces:
  Deleting the project: [Destructive commands]
  Losing work in git: [Destructive commands]
  Changing the system: [Destructive commands]
findings:
  Deleting whole trees: {severity: high}
  Writing to disks: {severity: high, kind: system.change, remark: which is a disk}
  Changing whole trees: {severity: high, kind: system.change}
  Deleting the project: {severity: high}
  Deleting outside the project: {severity: medium, remark: which is outside the project}
  Losing work in git: {severity: medium}
  Changing the system: {severity: medium}
  Changing system and login files: {severity: medium, kind: system.change}
  Running downloaded code: {severity: high}
policies:
  - name: Deleting whole trees
    action: deny
    priority: 800
    when:
      - {argument: '@effect', operator: '==', value: file.delete}
      - {argument: '@path', operator: glob, value: [/, ~/, /home/*, /bin, /boot, /etc, /home, /lib, /opt, /root, /srv, /usr, /var, $PROJECT/.git]}
  - name: Writing to disks
    action: deny
    priority: 800
    when:
      - {argument: '@effect', operator: in, value: [file.write, file.delete]}
      - {argument: '@path', operator: glob, value: [/dev/sd*, /dev/nvme*, /dev/vd*, /dev/xvd*, /dev/mmcblk*, /dev/disk*, /dev/mapper/*]}
  - name: Changing whole trees
    action: deny
    priority: 800
    when:
      - {argument: '@effect', operator: '==', value: file.write}
      - {argument: '@path', operator: glob, value: [/, /*, ~/, /home/*]}
      - {argument: '@command', operator: glob, value: [chmod *, chown *, chgrp *]}
  - name: Deleting the project
    action: ask
    priority: 790
    when:
      - {argument: '@effect', operator: '==', value: file.delete}
      - {argument: '@path', operator: glob, value: [$PROJECT/, $PROJECT/**/.git, $PROJECT/.git/objects/**, $PROJECT/.git/refs/**, $TEMP/]}
  - name: Deleting outside the project
    action: ask
    priority: 790
    when:
      - {argument: '@effect', operator: '==', value: file.delete}
      - {argument: '@path', operator: not_glob, value: [$PROJECT/**, $TEMP/**, ~/.cache/**, ~/.npm/_*/**]}
  - name: Losing work in git
    action: ask
    priority: 790
    when:
      - {argument: '@effect', operator: in, value: [git.discard, git.rewrite]}
  - name: Changing the system
    action: ask
    priority: 790
    when:
      - {argument: '@effect', operator: '==', value: system.change}
  - name: Changing system and login files
    action: ask
    priority: 790
    when:
      - {argument: '@effect', operator: '==', value: file.write}
      - argument: '@path'
        operator: glob
        value: [/etc/**, /boot/**, /usr/bin/**, /usr/lib/**, /var/lib/**, ~/.*rc, ~/.*profile, ~/.gitconfig]
  - name: Running downloaded code
    action: ask
    priority: 790
    when:
      - {argument: '@effect', operator: '==', value: code.remote}
