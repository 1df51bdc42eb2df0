{{- if .Values.networkPolicy.enabled -}}
{{- $policy := .Values.networkPolicy -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "rejob.metadata" (dict "root" . "name" "rejob") }}
spec:
  podSelector:
    matchLabels:
      {{- include "rejob.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: {{ int .Values.ports.https }}
      {{- with $policy.apiServer }}
      from:
        {{- toYaml (concat . ($policy.tunnelAgents | default list)) | nindent 8 }}
      {{- end }}
    - ports:
        - port: {{ int .Values.ports.webhookManagement }}
        - port: {{ int .Values.ports.controllerManagement }}
      {{- with $policy.monitoring }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
  egress:
    - ports:
        {{- range $policy.apiServerPorts }}
        - port: {{ int . }}
        {{- end }}
      {{- with $policy.apiServer }}
      to:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    # Some managed clusters give pods the API server as a host name.
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
{{- end }}
