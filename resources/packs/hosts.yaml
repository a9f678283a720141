title: Only known hosts
summary: Reaching a host that is not on a list waits for you. Edit the list to suit your work.
version: 1
policies:
  - name: Hosts that are not listed
    action: ask
    priority: 640
    when:
      - {argument: '@effect', operator: in, value: [net.fetch, net.send, code.remote]}
      - argument: '@host'
        operator: not_glob
        value: [localhost, '*.localhost', 127.0.0.1, '::1', github.com, '*.github.com', '*.githubusercontent.com',
          gitlab.com, developer.mozilla.org, stackoverflow.com]
