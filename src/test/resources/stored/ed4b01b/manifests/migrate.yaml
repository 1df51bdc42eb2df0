apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    rejob.dev/run: when-changed
    helm.sh/hook: pre-install,pre-upgrade
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: shop:1.0.0
          args: [migrate, up]
          env:
            - {name: DB_HOST, value: db}
