{{/* One container. Takes the root and a role: webhook, controller or all. */}}
{{- define "rejob.container" -}}
{{- $values := .root.Values }}
{{- $webhook := ne .role "controller" }}
{{- $controller := ne .role "webhook" }}
{{- $clientCertificate := $values.callerCheck.clientCertificate }}
{{- $management := $webhook | ternary $values.ports.webhookManagement $values.ports.controllerManagement | int -}}
name: {{ eq .role "all" | ternary "rejob" .role }}
image: {{ include "rejob.image" .root | quote }}
imagePullPolicy: {{ $values.image.pullPolicy }}
args:
  - serve
  - --role={{ .role }}
  - --bind-address=0.0.0.0
  - --management-port={{ $management }}
  - --controller-port={{ int $values.ports.controller }}
  {{- if $values.audit }}
  - --audit
  {{- end }}
  {{- if $values.hideArguments }}
  - --hide-arguments
  {{- end }}
  {{- if ne .role "all" }}
  - --link-file=/run/rejob/link
  {{- end }}
  {{- if $webhook }}
  - --port={{ int $values.ports.https }}
  - --tls-cert=/etc/rejob/tls/tls.crt
  - --tls-key=/etc/rejob/tls/tls.key
  {{- if $clientCertificate.ca }}
  - --client-ca=/etc/rejob/config/client-ca.crt
  - {{ printf "--client-name=%s" $clientCertificate.commonName | quote }}
  {{- end }}
  {{- end }}
  {{- if $controller }}
  - --namespace={{ .root.Release.Namespace }}
  - --registration={{ include "rejob.registration" .root }}
  - --policy=/etc/rejob/config/policy.yaml
  - --wait-limit={{ $values.waitLimit }}
  - --swap-limit={{ int $values.swapLimit }}
  - --swap-window={{ $values.swapWindow }}
  - --history-limit={{ int $values.history.limit }}
  - --history-max-age={{ $values.history.maxAge }}
  {{- if $values.callerCheck.pathSecret.enabled }}
  - --secret-rotation={{ $values.callerCheck.pathSecret.rotation }}
  {{- with $values.callerCheck.trustedRanges }}
  - {{ printf "--trusted-ranges=%s" (join "," .) | quote }}
  {{- end }}
  {{- else }}
  - --no-path-secret
  {{- end }}
  {{- if $values.readOnly }}
  - --read-only
  {{- end }}
  {{- with $values.namespaces }}
  - --write-namespaces={{ join "," . }}
  {{- end }}
  {{- with $values.excludedNamespaces }}
  - --excluded-namespaces={{ join "," . }}
  {{- end }}
  {{- if $values.coverKubeSystem }}
  - --cover-kube-system
  {{- end }}
  {{- if $values.history.logs }}
  - --history-logs
  {{- end }}
  {{- if $values.configWatch.enabled }}
  - --config-watch
  - --config-watch-settle={{ $values.configWatch.settle }}
  {{- if $values.configWatch.secrets }}
  - --config-watch-secrets
  {{- end }}
  {{- end }}
  {{- end }}
{{- $env := $values.env }}
{{- /* The controller mostly waits for the API server, and is smaller without the optimising compiler. */}}
{{- if eq .role "controller" }}
{{- /* Of the JVM's variables, this one alone overrides the image's entry point. */}}
{{- $env = prepend $env (dict "name" "_JAVA_OPTIONS" "value" "-XX:TieredStopAtLevel=1") }}
{{- end }}
{{- with $env }}
env:
  {{- toYaml . | nindent 2 }}
{{- end }}
ports:
  {{- if $webhook }}
  - name: https
    containerPort: {{ int $values.ports.https }}
  {{- end }}
  - name: {{ $webhook | ternary "webhook-http" "controller-http" }}
    containerPort: {{ $management }}
startupProbe:
  httpGet: {path: /livez, port: {{ $management }}}
  periodSeconds: 1
  failureThreshold: 120
readinessProbe:
  httpGet: {path: /readyz, port: {{ $management }}}
  periodSeconds: 5
  timeoutSeconds: 3
livenessProbe:
  httpGet: {path: /livez, port: {{ $management }}}
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
{{- if $webhook }}
lifecycle:
  # The API server goes on calling until it has seen the endpoint leave the Service.
  preStop:
    sleep: {seconds: 5}
{{- else }}
# A sidecar: it starts before the webhook and stops after it, so it can finish the swaps under way.
restartPolicy: Always
{{- end }}
resources:
  {{- toYaml (get $values.resources .role | default dict) | nindent 2 }}
securityContext:
  {{- toYaml $values.securityContext | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
volumeMounts:
  - {name: tmp-{{ .role }}, mountPath: /tmp}
  {{- if or $controller $clientCertificate.ca }}
  - {name: config, mountPath: /etc/rejob/config, readOnly: true}
  {{- end }}
  {{- if $webhook }}
  - {name: tls, mountPath: /etc/rejob/tls, readOnly: true}
  {{- end }}
  {{- if $controller }}
  - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
  {{- end }}
  {{- if ne .role "all" }}
  - {name: link, mountPath: /run/rejob, readOnly: {{ not $controller }}}
  {{- end }}
{{- end }}
