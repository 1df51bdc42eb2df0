apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  annotations:
    rejob.dev/run: once
    rejob.dev/rerun: a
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
