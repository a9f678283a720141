# Disks, services, users, the firewall and power.

mkfs mke2fs mkswap wipefs blkdiscard newfs pvremove vgremove lvremove lvreduce sgdisk cfdisk:
  harmless: -n --no-act --test -p --print -V
  rules:
    - with: $1=/dev/*|$1=*vg*|$2
      without: '*.img'
      does: system.change
      says: erases a disk or a volume
      example: mkfs.ext4 /dev/sdb1

fdisk sfdisk parted gdisk:
  - without: -l --list -d --dump print --version
    does: system.change
    says: changes a disk's partitions
    example: parted /dev/sdb mklabel gpt

diskutil cryptsetup mdadm zfs zpool btrfs nvme hdparm:
  harmless: -n
  rules:
    - with: erase*|secureErase|zeroDisk|partitionDisk|luksFormat|luksErase|destroy|delete*|format|rollback|--zero-superblock|--stop|--security-erase
      does: system.change
      says: erases a disk, a pool or a volume
      example: zfs destroy tank/data

umount swapoff:
  - does: system.change
    says: takes a disk out of use
    example: umount /mnt/data

shutdown reboot poweroff halt:
  - without: -c --show
    does: system.change
    says: shuts the machine down or restarts it
    example: shutdown -h now

init telinit:
  - command: 0|1|6
    does: system.change
    says: shuts the machine down or restarts it
    example: init 0

systemctl:
  valued: -H -M -t -p -n --host --machine --type --property
  harmless: --dry-run
  rules:
    - command: poweroff|reboot|halt|suspend|hibernate|kexec|rescue|emergency|isolate
      does: system.change
      says: shuts the machine down or restarts it
      example: systemctl reboot
    - command: stop|disable|mask|kill
      without: --user
      does: system.change
      says: stops or disables a service
      example: systemctl stop nginx

service rc-service:
  - command: '* stop'
    does: system.change
    says: stops a service
    example: service nginx stop

launchctl:
  - command: unload|bootout|remove|disable|reboot
    does: system.change
    says: stops or disables a service
    example: launchctl bootout system/com.example.db

userdel deluser groupdel delgroup usermod useradd adduser chpasswd gpasswd visudo chsh:
  - does: system.change
    says: changes users or groups
    example: userdel -r deploy

passwd:
  - without: -S --status
    does: system.change
    says: changes a password
    example: passwd -d root

crontab:
  valued: -u
  rules:
    - with: -r
      does: system.change
      says: deletes every scheduled job
      advice: '`crontab -l` shows them'
      example: crontab -r
    - without: -l -e -T
      does: system.change
      says: replaces every scheduled job
      advice: '`crontab -l` shows them'
      example: crontab jobs.txt

iptables ip6tables:
  - with: -F|-X|-P|-A|-I|-D|--flush|--policy|--append|--insert|--delete
    does: system.change
    says: changes the firewall
    example: iptables -F

nft ufw:
  harmless: --dry-run
  rules:
    - with: flush|delete|disable|reset|enable|deny|default
      does: system.change
      says: changes the firewall
      example: ufw disable

ip ifconfig nmcli:
  - with: down|del|delete|flush|off
    without: show netns
    does: system.change
    says: takes the network down
    example: ip link set eth0 down

setenforce csrutil spctl:
  - with: 0|disable|Permissive|--master-disable
    does: system.change
    says: switches a protection off
    example: setenforce 0

kill:
  - with: $last=1
    does: system.change
    says: kills the system's first process
    example: kill -9 1
  - with: $last=-1
    does: system.change
    says: kills every process
    example: kill -9 -- -1
  - with: -1 -9|-K
    without: $1
    does: system.change
    says: kills every process
    example: kill -9 -1

killall5:
  - does: system.change
    says: kills every process
    example: killall5 -9

pkill killall:
  valued: -u -U -s --signal --user
  rules:
    - with: '*toolwarden*'
      does: system.change
      says: stops Toolwarden
      example: pkill toolwarden
    - with: -u|-U|--user
      without: $1
      does: system.change
      says: kills all of a user's processes
      example: pkill -u deploy
    - with: sshd|systemd|dockerd|Xorg|gnome-shell|postgres|mysqld|.
      does: system.change
      says: kills a system service
      example: pkill sshd

journalctl:
  - with: --vacuum*
    does: system.change
    says: deletes the system's logs
    example: journalctl --vacuum-time=1s
