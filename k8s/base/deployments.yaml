# What the services have in common is in every-pod.yaml and every-service.yaml.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ingest}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: ingest}}
  template:
    metadata: {labels: {app.kubernetes.io/name: ingest}}
    spec:
      containers:
        - name: mailwright
          image: mailwright
          args: [run, ingest]
          resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: embed}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: embed}}
  template:
    metadata: {labels: {app.kubernetes.io/name: embed}}
    spec:
      containers:
        - name: mailwright
          image: mailwright
          args: [run, embed]
          resources: {requests: {cpu: 500m, memory: 768Mi}, limits: {memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: triage}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: triage}}
  template:
    metadata: {labels: {app.kubernetes.io/name: triage}}
    spec:
      containers:
        - name: mailwright
          image: mailwright
          args: [run, triage]
          resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: enrich}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: enrich}}
  template:
    metadata: {labels: {app.kubernetes.io/name: enrich}}
    spec:
      containers:
        - name: mailwright
          image: mailwright
          args: [run, enrich]
          resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 3Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: retrieve}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: retrieve}}
  template:
    metadata: {labels: {app.kubernetes.io/name: retrieve}}
    spec:
      containers:
        - name: mailwright
          image: mailwright
          args: [run, retrieve]
          resources: {requests: {cpu: 250m, memory: 768Mi}, limits: {memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: compose}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: compose}}
  template:
    metadata: {labels: {app.kubernetes.io/name: compose}}
    spec:
      containers:
        - name: mailwright
          image: mailwright
          args: [run, compose]
          resources: {requests: {cpu: 100m, memory: 768Mi}, limits: {memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: notify}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: notify}}
  template:
    metadata: {labels: {app.kubernetes.io/name: notify}}
    spec:
      containers:
        - name: mailwright
          image: mailwright
          args: [run, notify]
          resources: {requests: {cpu: 50m, memory: 256Mi}, limits: {memory: 1Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: send}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: send}}
  template:
    metadata: {labels: {app.kubernetes.io/name: send}}
    spec:
      containers:
        - name: mailwright
          image: mailwright
          args: [run, send]
          resources: {requests: {cpu: 50m, memory: 256Mi}, limits: {memory: 1Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: forms}
spec:
  replicas: 1  # A form's next page is best opened by the browser that has the last one.
  selector: {matchLabels: {app.kubernetes.io/name: forms}}
  template:
    metadata: {labels: {app.kubernetes.io/name: forms}}
    spec:
      containers:
        - name: mailwright
          image: mailwright-forms
          args: [run, forms]
          resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: assistant}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: assistant}}
  template:
    metadata: {labels: {app.kubernetes.io/name: assistant}}
    spec:
      containers:
        - name: mailwright
          image: mailwright
          args: [run, assistant]
          resources: {requests: {cpu: 100m, memory: 768Mi}, limits: {memory: 3Gi}}
