{{- if .Values.configWatch.enabled }}
{{- /* The labels by which a rule can select a Job when there is no requester. */}}
{{- $labels := list }}
{{- range (.Values.policy | default dict).rules }}
{{- $match := .match | default dict }}
{{- if and (include "rejob.includesJobs" $match) (not (or (eq (toString .audit) "true") $match.users $match.groups)) }}
{{- $labels = concat $labels (keys ($match.labels | default dict)) }}
{{- end }}
{{- end }}
{{- $labels = $labels | uniq | sortAlpha | default list | toJson -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob-config-watch
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
rules:
  # To find the Jobs that opt in.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  # To find the workloads that opt in, and to roll them.
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [get, list, watch, patch]
  # Rejob lists and watches metadata alone, and gets only what a workload uses. RBAC cannot say so.
  - apiGroups: [""]
    resources: [configmaps{{ if .Values.configWatch.secrets }}, secrets{{ end }}]
    verbs: [get, list, watch]
{{- range .Values.namespaces | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if . }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata:
  name: rejob-config-watch
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "rejob.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rejob-config-watch
subjects:
  - {{ include "rejob.subject" $ | indent 4 | trim }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob-config-watch-guard
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
rules:
  # No Job is run again unless the policy below is in force.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    resourceNames: [rejob-config-watch]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rejob-config-watch-guard
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rejob-config-watch-guard
subjects:
  - {{ include "rejob.subject" . | indent 4 | trim }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "rejob.metadata" (dict "root" . "name" "rejob-config-watch-state") }}
rules:
  # Each watched workload's baseline. The key of its digests is a Secret, which the role for records covers.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, create, update, delete]
  # One replica acts. A create cannot be limited by name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [rejob-config-watch]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "rejob.metadata" (dict "root" . "name" "rejob-config-watch-state") }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: rejob-config-watch-state
subjects:
  - {{ include "rejob.subject" . | indent 4 | trim }}
---
# A rerun has no requester whose rights could be checked. So they are checked here, when someone changes what decides
# whether a Job runs again. The API server evaluates this itself, so it holds while Rejob is down.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rejob-config-watch
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
  annotations:
    # The controller compares these with the policy that it has loaded.
    rejob.dev/guarded-labels: {{ quote $labels }}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ include "rejob.excludedNamespaces" . }}
        {{- with .Values.namespaces }}
        - key: kubernetes.io/metadata.name
          operator: In
          values: {{ toJson . }}
        {{- end }}
    resourceRules:
      # An update of the status can change annotations too.
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs, jobs/status]
        operations: [UPDATE]
  matchConditions:
    - name: metadata-differs
      expression: |-
        object.metadata.?annotations.orValue({}) != oldObject.metadata.?annotations.orValue({}) ||
        object.metadata.?labels.orValue({}) != oldObject.metadata.?labels.orValue({})
  variables:
    - name: after
      expression: object.metadata.?annotations.orValue({})
    - name: before
      expression: oldObject.metadata.?annotations.orValue({})
    # Rejob's passing markers, which its webhook adds to and drops from anyone's update.
    - name: markers
      expression: '["ticket", "interrupted", "would-recreate", "pass", "probe"].map(name, "rejob.dev/" + name)'
    # Values that can only hold a rerun back.
    - name: harmless
      expression: |-
        {
          "rejob.dev/on-change": ["reject", "protect", "keep"],
          "rejob.dev/watch-config": ["false"],
          "rejob.dev/guard-delete": ["true"]
        }
    # Unknown keys count too, and so do slips in the prefix: while a Job has a mistyped key it is protected.
    # A kept Job's mark holds a rerun back whatever it says, so only its removal counts.
    - name: settingsChanged
      expression: |-
        [variables.after, variables.before].exists(side, side.exists(key,
          (key.matches({{ include "rejob.cel.ownKey" . }}) ||
            key == "meta.helm.sh/release-name") &&
          !(key in variables.markers) &&
          !(key == "rejob.dev/diverged" && key in variables.after) &&
          variables.after[?key] != variables.before[?key] &&
          !(variables.after[?key].orValue("") in variables.harmless[?key].orValue([]))))
    - name: labelsChanged
      expression: |-
        {{- if eq $labels "[]" }}
        false
        {{- else }}
        {{ $labels }}.exists(key, object.metadata.?labels[?key] != oldObject.metadata.?labels[?key])
        {{- end }}
  validations:
    - expression: |-
        !(variables.settingsChanged || variables.labelsChanged) || (
          authorizer.group("batch").resource("jobs").namespace(request.namespace).check("create").allowed() &&
          authorizer.group("batch").resource("jobs").namespace(request.namespace).name(request.name).check("delete").allowed())
      reason: Forbidden
      message: >-
        A Job's rejob.dev annotations, its Helm release and the labels that Rejob's rules match on decide whether it
        runs again. Changing them takes the right to create and delete the Job.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rejob-config-watch
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
spec:
  policyName: rejob-config-watch
  validationActions: [{{ .Values.audit | ternary "Warn" "Deny" }}]
{{- end }}
