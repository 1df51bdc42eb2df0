{{- include "rejob.checkPolicy" (.Values.policy | default dict) -}}
{{- /* "onChange: null" removes the default of earlier charts. Helm passes it on where there is nothing to remove. */}}
{{- with (.Values.policy | default dict).defaults }}
{{- if not .onChange }}{{ $_ := unset . "onChange" }}{{ end }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
{{ include "rejob.metadata" (dict "root" . "name" "rejob") }}
data:
  policy.yaml: |
    {{- toYaml (.Values.policy | default dict) | nindent 4 }}
  # For the command line, which must predict what the controller will do.
  installation.json: |
    {{- dict "version" 1 "audit" .Values.audit "readOnly" (.Values.readOnly | default false) "hideArguments" (.Values.hideArguments | default false) "excludedNamespaces" (include "rejob.excludedNamespaces" . | fromJsonArray) "writeNamespaces" .Values.namespaces "readInputs" (ne (toString .Values.readInputs) "false") "swapLimit" (int .Values.swapLimit) "swapWindow" .Values.swapWindow "configWatch" .Values.configWatch.enabled "configWatchSecrets" .Values.configWatch.secrets | toJson | nindent 4 }}
  {{- with .Values.callerCheck.clientCertificate.ca }}
  client-ca.crt: {{ quote . }}
  {{- end }}
