apiVersion: batch/v1
kind: Job
metadata:
  name: make-secrets
  labels:
    kustomize.toolkit.fluxcd.io/name: store
    kustomize.toolkit.fluxcd.io/namespace: flux-system
  annotations:
    rejob.dev/run: when-changed
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: maker
      containers:
        - name: main
          image: shop:1.0.0
          args: [migrate, up]
          env:
            - {name: DB_HOST, value: db}
