apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  annotations:
    rejob.dev/run: once
    rejob.dev/rerun: b
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: shop:2
          args: [migrate, up]
          env:
            - {name: DB_HOST, value: db}
