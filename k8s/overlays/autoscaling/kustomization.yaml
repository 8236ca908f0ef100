# Scales the slow services on the depth of their queues. It needs KEDA, and a Prometheus that scrapes the pods.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: mailwright

resources:
  - ../../base
  - scaled-objects.yaml

patches:
  - target: {kind: ScaledObject}
    patch: |
      - op: add
        path: /spec/triggers/0/metadata/serverAddress
        value: http://prometheus.monitoring:9090
  # Otherwise each `apply` would undo the scaling.
  - target: {kind: Deployment, name: enrich|retrieve|compose}
    patch: |
      - op: remove
        path: /spec/replicas
