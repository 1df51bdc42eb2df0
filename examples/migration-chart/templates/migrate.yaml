apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-migrate
  annotations:
    rejob.dev/run: when-changed
    rejob.dev/rerun: {{ include "shop.token" . }}
spec:
  backoffLimit: 0
  template:
    spec:
      {{- include "shop.migration" . | nindent 6 }}
