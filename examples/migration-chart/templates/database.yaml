apiVersion: v1
kind: Secret
metadata:
  name: {{ include "shop.secret" . }}
data:
  DATABASE_URL: {{ .Values.database | b64enc }}
