{{- /* How the API server calls Rejob. Takes the root, and optionally a path and a timeout. */}}
{{- define "rejob.client" -}}
admissionReviewVersions: [v1]
timeoutSeconds: {{ .timeout | default 30 }}
clientConfig:
  service:
    name: rejob
    namespace: {{ .root.Release.Namespace | quote }}
    port: 443
    {{- with .path }}
    path: {{ . }}
    {{- end }}
  {{- with .root.Values.certificate.caBundle }}
  caBundle: {{ b64enc . }}
  {{- end }}
{{- end }}

{{- /* An entry for Jobs. Takes what "rejob.client" does, and optionally operations, and what namespaces must be labelled. */}}
{{- define "rejob.webhook" -}}
{{ include "rejob.client" . }}
rules:
  - apiGroups: [batch]
    apiVersions: [v1]
    resources: [jobs]
    operations: [{{ .operations | default "UPDATE" }}]
    scope: Namespaced
namespaceSelector:
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values: {{ include "rejob.excludedNamespaces" .root }}
    {{- with .label }}
    - key: rejob.dev/{{ . }}
      operator: Exists
    - key: rejob.dev/{{ . }}
      operator: NotIn
      values: [{{ $.otherThan }}]
    {{- end }}
{{- end }}

{{- define "rejob.guard" -}}
failurePolicy: Fail
sideEffects: None
{{ include "rejob.webhook" (merge (dict "path" "/guard") .) }}
matchConditions:
  - name: not-rejob
    expression: request.userInfo.username != "{{ include "rejob.user" .root }}"
  - name: refused
    expression: |-
      {{- include (.when | default "rejob.cel.refused") .root | nindent 6 }}
{{- end }}

{{- /* An entry for creates and deletes. Takes what "rejob.webhook" does, and "!" to turn its condition round. */}}
{{- define "rejob.runs" -}}
failurePolicy: Ignore
sideEffects: NoneOnDryRun
{{ include "rejob.webhook" (merge (dict) . (dict "operations" "CREATE, DELETE" "timeout" 8)) }}
matchConditions:
  - name: not-rejob
    expression: request.userInfo.username != "{{ include "rejob.user" .root }}"
  {{- if .root.Values.readOnly }}
  # Whoever answers a create can rewrite the Job. The dry runs of rejob doctor are left.
  - name: read-only
    expression: request.?dryRun.orValue(false)
  {{- end }}
  - name: remembered
    expression: |-
      [request.operation == "DELETE" ? oldObject : object].all(job,
        {{ include "rejob.cel.unowned" . }} && {{ .negation | default "" }}(
        {{- include "rejob.cel.remembered" .root | nindent 8 }}))
{{- end -}}

{{- /* The part of the policy that the conditions are made from, without the rules' names. */}}
{{- define "rejob.registeredPolicy" -}}
{{- $policy := .Values.policy | default dict }}
{{- $defaults := dict }}
{{- range $key, $value := pick ($policy.defaults | default dict) "run" "onChange" }}
{{- if $value }}{{ $_ := set $defaults $key $value }}{{ end }}
{{- end }}
{{- $rules := list }}
{{- range $policy.rules }}
{{- if or .run .runKey (has .onChange (list "keep" "protect")) }}
{{- $rules = append $rules (pick . "match" "run" "runKey" "onChange" "audit") }}
{{- end }}
{{- end }}
{{- dict "defaults" $defaults "rules" $rules | toJson }}
{{- end -}}

# Mutating, because the API server refuses these updates before it calls any validating webhook.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ include "rejob.registration" . }}
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
  annotations:
    # For the command line: where to find the ConfigMap, and what it must know even if it may not read that.
    rejob.dev/installation: {{ dict "version" 1 "namespace" .Release.Namespace "hideArguments" (.Values.hideArguments | default false) | toJson | squote }}
    {{- $registered := include "rejob.registeredPolicy" . }}
    {{- /* An object's annotations may take 256 KiB in all, and kubectl apply repeats the object in one of them. */}}
    {{- if lt (len $registered) 32768 }}
    # For rejob doctor, which compares it with the policy in the ConfigMap.
    rejob.dev/registered-policy: {{ quote $registered }}
    {{- end }}
    # AKS would otherwise edit the selectors, and the next server-side apply would fail on a conflict.
    admissions.enforcer/disabled: "true"
    {{- if .Values.certificate.openShiftServiceCa }}
    service.beta.openshift.io/inject-cabundle: "true"
    {{- else if not .Values.certificate.caBundle }}
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/rejob
    {{- end }}
webhooks:
  # No path: the controller writes one that holds a secret, and an upgrade leaves alone what the chart omits.
  # The entry must stay at Ignore, since under Fail an error would show that path to the client.
  - name: jobs.rejob.dev
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    {{- include "rejob.webhook" (dict "root" .) | nindent 4 }}
    matchConditions:
      # Rejob's own bookkeeping passes through, so that it can undo what other webhooks do to the template.
      - name: not-rejob
        expression: |-
          request.userInfo.username != "{{ include "rejob.user" . }}" ||
          request.options.?fieldManager.orValue("") == "rejob-bookkeeping"
      # Flux's helm-controller writes back what a dry run returned. The webhook drops its marker from such an update.
      - name: immutable-field-or-marker
        expression: |-
          {{- include "rejob.cel.fixedFieldDiffers" list | nindent 10 }} ||
          oldObject.metadata.?annotations["rejob.dev/ticket"].hasValue() ||
          object.metadata.?annotations["rejob.dev/skipped"] != oldObject.metadata.?annotations["rejob.dev/skipped"] ||
          {{- include "rejob.cel.newToken" . | nindent 10 }} ||
          {{- include "rejob.cel.leftFailed" . | nindent 10 }} ||
          (!request.?dryRun.orValue(false) && object.metadata.?annotations["rejob.dev/would-recreate"].hasValue())
  # A webhook's conditions cannot read a namespace's labels, so those have entries of their own. The controller
  # gives all three the secret path too.
  - name: runs-jobs.rejob.dev
    {{- include "rejob.runs" (dict "root" .) | nindent 4 }}
  - name: runs-namespaces.rejob.dev
    {{- include "rejob.runs" (dict "root" . "label" "run" "otherThan" "always, when-changed" "negation" "!") | nindent 4 }}
  - name: runs-deletes.rejob.dev
    {{- include "rejob.runs" (dict "root" . "label" "run" "otherThan" "always, once" "negation" "!" "operations" "DELETE") | nindent 4 }}
  {{- if .Values.callerCheck.pathSecret.enabled }}
  # Matches only a dry run of Rejob's own. The answer tells Rejob an address that the API server calls from, and the
  # path secret counts only from such an address.
  - name: caller-address.rejob.dev
    failurePolicy: Ignore
    sideEffects: None
    {{- include "rejob.client" (dict "root" . "timeout" 8) | nindent 4 }}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [events]
        operations: [CREATE]
        scope: Namespaced
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ .Release.Namespace | quote }}
    objectSelector:
      matchLabels:
        rejob.dev/caller-address: "true"
    matchConditions:
      - name: dry-run-by-rejob
        expression: request.userInfo.username == "{{ include "rejob.user" . }}" && request.?dryRun.orValue(false)
  {{- end }}
  {{- if not .Values.audit }}
  # The guards see the Job as the first entry left it, so they match only if that one did not answer. They keep the
  # API server's own 422 from reaching a force option, which would delete the Job.
  - name: guard-jobs.rejob.dev
    {{- include "rejob.guard" (dict "root" .) | nindent 4 }}
      - name: keep-or-protect
        expression: |-
          {{- include "rejob.cel.marked" . | nindent 10 }}
  - name: guard-namespaces.rejob.dev
    {{- include "rejob.guard" (dict "root" . "label" "on-change" "otherThan" "reject, recreate") | nindent 4 }}
  - name: guard-once-namespaces.rejob.dev
    {{- include "rejob.guard" (dict "root" . "label" "run" "otherThan" (include "rejob.repeatableRuns" . | fromJsonArray | join ", ")) | nindent 4 }}
  # Kubernetes would store a new token, and the run that it asks for would never happen.
  - name: guard-tokens.rejob.dev
    {{- include "rejob.guard" (dict "root" . "when" "rejob.cel.newToken") | nindent 4 }}
  {{- end }}
