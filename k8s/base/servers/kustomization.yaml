# One of each, with no failover. To use a server of your own, drop its line and change its URL in the Secret.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - postgres.yaml
  - rabbitmq.yaml
  - qdrant.yaml
  - redis.yaml

patches:
  - path: every-server.yaml
    target: {kind: StatefulSet}
