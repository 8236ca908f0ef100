apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  backoffLimit: 10  # On the first day, PostgreSQL is still starting.
  ttlSecondsAfterFinished: 60  # A Job cannot be changed, so it must be gone before the next version is applied.
  template:
    metadata:
      labels: {app.kubernetes.io/name: migrate}
    spec:
      restartPolicy: OnFailure
      containers:
        - name: mailwright
          image: mailwright
          args: [migrate]
          resources: {requests: {cpu: 100m, memory: 192Mi}, limits: {memory: 1Gi}}
