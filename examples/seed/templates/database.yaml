# A hook too, so that it is written before the Job that reads it.
apiVersion: v1
kind: Secret
metadata:
  name: seed-database
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-1"
stringData:
  DB_URI: postgres://shop:hunter2@{{ .Values.database }}/shop
