apiVersion: v1
kind: Service
metadata: {name: qdrant}
spec:
  selector: {app.kubernetes.io/name: qdrant}
  ports: [{port: 6333}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: qdrant}
spec:
  serviceName: qdrant
  selector: {matchLabels: {app.kubernetes.io/name: qdrant}}
  template:
    metadata: {labels: {app.kubernetes.io/name: qdrant}}
    spec:
      securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
      containers:
        - name: server
          image: qdrant/qdrant:v1.20.2-unprivileged
          env:
            - {name: QDRANT__TELEMETRY_DISABLED, value: "true"}
            - name: QDRANT__SERVICE__API_KEY
              valueFrom: {secretKeyRef: {name: mailwright, key: MAILWRIGHT_QDRANT_API_KEY}}
          readinessProbe:
            httpGet: {path: /readyz, port: 6333}
            timeoutSeconds: 5
          resources: {requests: {cpu: 100m, memory: 512Mi}, limits: {memory: 2Gi}}
          volumeMounts:
            - {name: data, mountPath: /qdrant/storage}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 10Gi}}
