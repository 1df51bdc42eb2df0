apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {app: {{ .Release.Name | quote }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name | quote }}}
    spec:
      serviceAccountName: {{ .Release.Name }}
      initContainers:
        - name: wait-for-migration
          image: {{ .Values.rejobImage | quote }}
          args: [wait, {{ .Release.Name }}-migrate, --token, {{ include "shop.token" . }}, --timeout, 5m]
      containers:
        - name: shop
          image: {{ .Values.image | quote }}
          envFrom:
            - secretRef: {name: {{ include "shop.secret" . }}}
