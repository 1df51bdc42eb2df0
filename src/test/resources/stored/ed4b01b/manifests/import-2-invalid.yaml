apiVersion: batch/v1
kind: Job
metadata:
  name: import-2
  annotations:
    rejob.dev/run: when-changed
    rejob.dev/run-key: import
spec:
  backoffLimit: 0
  parallelism: -1
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: shop:2.0.0
          args: [migrate, up]
          env:
            - {name: DB_HOST, value: db}
