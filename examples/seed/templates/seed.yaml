apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    rejob.dev/run: when-changed
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: seed
          image: shop:{{ .Values.tag }}
          envFrom:
            - secretRef:
                name: seed-database
