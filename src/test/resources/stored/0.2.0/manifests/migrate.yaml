apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    rejob.dev/run: when-changed
spec:
  backoffLimit: 0
  completions: 1
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: shop:1
          args: [migrate, up]
          env:
            - {name: DB_HOST, value: db}
