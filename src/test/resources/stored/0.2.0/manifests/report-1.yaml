apiVersion: batch/v1
kind: Job
metadata:
  name: report
  annotations:
    rejob.dev/on-change: recreate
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
