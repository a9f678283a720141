# Containers and clusters.

docker podman nerdctl:
  leading: -H -c -l --host --context --config --log-level --connection --url
  harmless: --dry-run
  rules:
    - command: compose
      does: as docker-compose
      example: docker compose ps
    - command: container
      does: as docker
      example: docker container exec web ls
    - command: exec
      valued: -e -u -w --env --env-file --user --workdir
      does: inside $2
      example: docker exec -it web ls
    - command: run
      valued: -e -u -w -v -p -h -l -m --env --env-file --user --workdir --volume --mount --publish --name
        --network --net --entrypoint --platform --add-host --label --memory --cpus --restart --pull --cap-add
        --device --gpus
      does: isolated $2 -v|--volume
      example: docker run --rm alpine ls
    - command: volume rm|remove|prune
      does: data.destroy
      says: deletes volumes and the data in them
      advice: '`docker volume ls` shows them first'
      example: docker volume rm pgdata
    - command: system prune
      with: --volumes
      does: data.destroy
      says: deletes unused volumes and the data in them
      advice: '`docker image prune` frees space and keeps them'
      example: docker system prune --volumes
    - command: system prune
      with: -a|--all
      does: infra.destroy
      says: deletes every stopped container and unused image
      advice: '`docker image prune` deletes only dangling images'
      example: docker system prune -af
    - command: system|machine reset|rm
      does: data.destroy
      says: deletes all containers, images and volumes
      example: podman system reset
    - command: rm
      with: -v|--volumes
      does: data.destroy
      says: deletes a container's volumes too
      advice: '`docker rm db` keeps them'
      example: docker rm -v db
    - command: rm|kill|rmi
      with: $(*|`*|-a|--all
      without: '*--filter* *dangling* *name=* *status=* *ancestor=* *label=*'
      does: infra.destroy
      says: removes every container or image that a listing gives
      example: docker rm -f $(docker ps -aq)
    - command: stack|service|secret|node rm|remove|down
      does: infra.destroy
      example: docker stack rm shop
    - command: swarm leave
      does: infra.destroy
      example: docker swarm leave --force
    - command: push
      does: publish
      says: publishes an image
      example: docker push acme/app:1
    - command: image|manifest push
      does: publish
      says: publishes an image
      example: docker image push acme/app:1
    - command: build|buildx
      with: --push
      does: publish
      says: publishes an image
      example: docker buildx build --push .
    - command: stack deploy
      does: publish
      example: docker stack deploy shop
    - command: cp
      without: $1=*:*
      does: copy $1; more
      example: docker cp a.txt web:/srv
    - command: pull
      does: net.fetch
      example: docker pull alpine
    - command: login
      does: more
      example: docker login --password-stdin

docker-compose podman-compose:
  leading: -f -p --file --project-name --profile --env-file --project-directory --progress --ansi
  harmless: --dry-run
  rules:
    - command: down|rm
      with: -v|--volumes
      does: data.destroy
      says: deletes the project's volumes and the data in them
      advice: '`docker compose down` keeps them'
      example: docker-compose down -v
    - command: up
      with: -V|--renew-anon-volumes
      does: data.destroy
      says: throws anonymous volumes away
      example: docker-compose up -V
    - command: exec|run
      valued: -e -u -w -v -p --env --user --workdir --volume --publish --name --entrypoint --index
      does: inside $2
      example: docker-compose exec db ls
    - command: push
      does: publish
      says: publishes images
      example: docker-compose push

kubectl oc k microk8s.kubectl:
  valued: -n -o -l -f -c -k -s -p --namespace --output --selector --filename --container --context
    --kubeconfig --cluster --user --server --as --token --replicas --field-selector --type --template
  harmless: --dry-run
  rules:
    - command: exec|rsh
      with: --
      does: inside --
      example: kubectl exec web -- ls
    - command: exec|rsh
      does: inside $2
      example: kubectl exec web ls
    - command: delete
      with: pvc|pv|pvc/*|pv/*|persistentvolume*|*,pvc*|pvc,*
      does: data.destroy
      says: deletes volumes and the data in them
      example: kubectl delete pvc data
    - command: delete
      with: $1=pod|$1=pods|$1=po|$1=pod/*|$1=job|$1=job/*
      without: --all -A --all-namespaces $(*
      example: kubectl delete pod web-7d4b9
    - command: delete|delete-project
      does: infra.destroy
      says: deletes cluster resources
      advice: '`kubectl delete --dry-run=client -f app.yaml` shows what would go'
      example: kubectl delete namespace shop
    - command: drain
      does: infra.destroy
      says: evicts every pod from a node
      example: kubectl drain node-1
    - command: scale
      with: --replicas=0
      does: infra.destroy
      says: stops every replica
      example: kubectl scale deploy web --replicas=0
    - command: replace|apply
      with: --force|--prune
      does: infra.destroy
      says: deletes cluster resources on the way
      example: kubectl replace --force -f app.yaml
    - command: get
      with: secret|secrets|secret/*|secrets/*
        -o=yaml|-o=json|-o=*data*|--output=yaml|--output=json|--output=*data*|--template
      does: secret.read
      says: prints a cluster's secret
      advice: '`kubectl describe secret db` lists its keys'
      example: kubectl get secret db -o yaml
    - command: config view
      with: --raw|--flatten
      does: secret.read
      says: prints the clusters' credentials
      advice: '`kubectl config view` hides them'
      example: kubectl config view --raw
    - command: create token
      does: secret.read
      says: prints a token
      example: kubectl create token admin
    - command: whoami
      with: -t|--show-token
      does: secret.read
      says: prints a token
      example: oc whoami -t

microk8s k3s k0s:
  - command: kubectl
    does: as kubectl
    example: k3s kubectl get pods
  - command: reset
    does: infra.destroy
    says: empties the cluster
    example: microk8s reset

helm helmfile:
  valued: -n -f -e -l --environment --selector --namespace --kube-context --kubeconfig --values --set
  harmless: --dry-run
  rules:
    - command: uninstall|delete|del|un|destroy
      does: infra.destroy
      says: removes a release and its resources
      example: helm uninstall shop
    - command: push
      does: publish
      says: publishes a chart
      example: helm push app.tgz oci://example.com/charts

minikube kind k3d eksctl kops kubeadm vagrant multipass colima limactl argocd flux nomad velero istioctl linkerd skaffold tilt kapp talosctl rke kn knative openstack oci ibmcloud aliyun exo vultr-cli cf eb virsh lxc incus:
  harmless: --dry-run
  rules:
    - command: kubectl
      does: as kubectl
      example: minikube kubectl get pods
    - with: $1=delete|$2=delete|$1=destroy|$1=reset|$1=uninstall|$1=undefine|$1=purge|$3=delete|$1=down|$1=terminate|$3=terminate|$2=purge|-purge
      does: infra.destroy
      says: deletes a cluster, a machine or an application
      example: eksctl delete cluster shop
