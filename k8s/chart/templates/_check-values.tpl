{{/* Takes the values. Fails on what the schema cannot rule out and `rejob serve` would not start with. */}}
{{- define "rejob.checkValues" -}}
{{- $clientCertificate := .callerCheck.clientCertificate }}
{{- if ne (empty $clientCertificate.ca) (empty $clientCertificate.commonName) }}
{{- fail "callerCheck.clientCertificate needs both ca and commonName." }}
{{- end }}
{{- if not (or .callerCheck.pathSecret.enabled $clientCertificate.ca) }}
{{- fail "With callerCheck.pathSecret off, callerCheck.clientCertificate must be set: Rejob would trust no review." }}
{{- end }}
{{- if and $clientCertificate.ca (not (regexMatch `-----BEGIN CERTIFICATE-----[\sA-Za-z0-9+/=]{64,}-----END CERTIFICATE-----` $clientCertificate.ca)) }}
{{- fail "callerCheck.clientCertificate.ca holds no whole PEM certificate. Give the file with --set-file." }}
{{- end }}
{{- if and .readOnly (or .configWatch.enabled .history.logs) }}
{{- fail "configWatch.enabled and history.logs need rights that readOnly withholds." }}
{{- end }}
{{- if lt (values .ports | toStrings | uniq | len) (len .ports) }}
{{- fail "The values under ports must all differ: the containers share one network." }}
{{- end }}

{{- /* A value counts only while it is in use. One that is set to null never reaches the schema. */}}
{{- $times := dict "waitLimit" .waitLimit "swapWindow" .swapWindow "history.maxAge" .history.maxAge }}
{{- if .callerCheck.pathSecret.enabled }}
{{- $_ := set $times "callerCheck.pathSecret.rotation" .callerCheck.pathSecret.rotation }}
{{- end }}
{{- if .configWatch.enabled }}
{{- $_ := set $times "configWatch.settle" .configWatch.settle }}
{{- end }}
{{- range $name, $time := $times }}
{{- if not (regexMatch "^0*[1-9][0-9]{0,6}(ms|s|m|h|d)$" (toString $time)) }}
{{- fail (printf "%s must be a time above zero with at most 7 digits, such as 30s, 2m, 24h or 30d." $name) }}
{{- end }}
{{- end }}

{{- $numbers := dict "swapLimit" .swapLimit "history.limit" .history.limit "ports.https" .ports.https "ports.webhookManagement" .ports.webhookManagement }}
{{- if not .singleContainer }}
{{- $numbers = merge $numbers (dict "ports.controller" (int .ports.controller) "ports.controllerManagement" (int .ports.controllerManagement)) }}
{{- end }}
{{- range $name, $number := $numbers }}
{{- if or (lt (float64 $number) 1.0) (gt (float64 $number) 2147483647.0) }}
{{- fail (printf "%s must be a whole number above zero and below 2^31." $name) }}
{{- end }}
{{- end }}
{{- end }}
