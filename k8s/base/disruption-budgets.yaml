apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: ingest}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: ingest}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: embed}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: embed}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: triage}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: triage}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: enrich}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: enrich}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: retrieve}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: retrieve}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: compose}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: compose}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: notify}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: notify}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: send}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: send}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: forms}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: forms}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: assistant}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: assistant}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
