apiVersion: v1
kind: Service
metadata: {name: postgres}
spec:
  selector: {app.kubernetes.io/name: postgres}
  ports: [{port: 5432}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: postgres}
spec:
  serviceName: postgres
  selector: {matchLabels: {app.kubernetes.io/name: postgres}}
  template:
    metadata: {labels: {app.kubernetes.io/name: postgres}}
    spec:
      securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
      containers:
        - name: server
          image: postgres:18.6-trixie
          args: [-c, max_connections=400]  # A process holds about ten.
          env:
            - {name: POSTGRES_USER, value: mailwright}
            - {name: POSTGRES_INITDB_ARGS, value: --locale-provider=builtin --builtin-locale=C.UTF-8}
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: mailwright, key: POSTGRES_PASSWORD}}
          readinessProbe:
            exec: {command: [pg_isready, --host, 127.0.0.1, --username, mailwright]}
            timeoutSeconds: 5
          resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 2Gi}}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 20Gi}}
