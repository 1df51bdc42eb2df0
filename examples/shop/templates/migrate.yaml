apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-migrate
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: shop:{{ .Values.tag }}
          args: [migrate, up]
          env:
            - name: DB_URI
              value: postgres://shop:hunter2@db/shop
