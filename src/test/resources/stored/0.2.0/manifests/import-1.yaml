apiVersion: batch/v1
kind: Job
metadata:
  name: import-1
  annotations:
    rejob.dev/run: when-changed
    rejob.dev/run-key: import
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: shop:1
          args: [migrate, up]
          env:
            - {name: DB_HOST, value: db}
