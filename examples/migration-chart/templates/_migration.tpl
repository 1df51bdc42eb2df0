{{/* Named after its content, so that an old pod which restarts never gets an address that is not migrated yet. */}}
{{- define "shop.secret" -}}
{{ .Release.Name }}-database-{{ .Values.database | sha256sum | trunc 10 }}
{{- end }}

{{- define "shop.migration" -}}
restartPolicy: Never
containers:
  - name: migrate
    image: {{ .Values.image | quote }}
    args: [migrate, up]
    envFrom:
      - secretRef: {name: {{ include "shop.secret" . }}}
    terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{/* It changes whenever the migration does. If the SQL is in a ConfigMap, hash that too. */}}
{{- define "shop.token" -}}
{{ include "shop.migration" . | sha256sum | trunc 16 | quote }}
{{- end }}
