apiVersion: v1
kind: ServiceAccount
{{ include "rejob.metadata" (dict "root" . "name" "rejob") }}
# The Deployment mounts a token into the controller alone.
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
rules:
  {{- if not .Values.readOnly }}
  # The Job in a review may be a stale copy. Run memory follows the metadata of all Jobs.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch]
  # Run memory itself.
  - apiGroups: [rejob.dev]
    resources: [jobruns]
    verbs: [get, list, watch, create, update, delete]
  # What the pod of a failed run wrote.
  - apiGroups: [rejob.dev]
    resources: [joblogs]
    verbs: [get, create, patch]
  # To see whether deleting a Job makes room for its successor under every quota.
  - apiGroups: [""]
    resources: [resourcequotas]
    verbs: [list]
  # Only a requester who may delete and create the Job can have it replaced.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  {{- end }}
  # Whether a Job still runs is judged from its pods.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  # A namespace's label can set the policy.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # Each decision is reported on its Job.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # To follow its own registration, and to know whether anything else mutates Jobs.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, mutatingadmissionpolicies]
    verbs: [list, watch]
  # To read the path secret from its own registration, and to write it there.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [{{ include "rejob.registration" . }}]
    verbs: [get{{ if .Values.callerCheck.pathSecret.enabled }}, patch{{ end }}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rejob
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rejob
subjects:
  - {{ include "rejob.subject" . | indent 4 | trim }}
{{- if not .Values.readOnly }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob-write-jobs
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
rules:
  # A swap is a dry-run update, a delete, a create, and a patch that gives the fields back to their managers.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, update, patch, delete]
  # A skipped Job is given a count of succeeded pods, which some scripts wait for.
  - apiGroups: [batch]
    resources: [jobs/status]
    verbs: [patch]
  # A skip needs proof that the Job's target is the same: the volume claims, and what stands behind its Services.
  - apiGroups: [""]
    resources: [persistentvolumeclaims, services]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  {{- if not (eq (toString .Values.readInputs) "false") }}
  # And that its pod would read the same. Whoever may create a Job can mount these anyway.
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [get]
  # Only a list can give one as it was when a run ended. Helm's release Secrets tell an upgrade from an install.
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [list]
  {{- end }}
  # A pod that was left behind by its Job, and cannot start, would hold up the next run for ever.
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  {{- if .Values.history.logs }}
  # To keep the end of a failed run's log.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  {{- end }}
  # Only Events tell why a Job gets no pod.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
{{- range .Values.namespaces | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if . }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata:
  name: rejob-write-jobs
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "rejob.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rejob-write-jobs
subjects:
  - {{ include "rejob.subject" $ | indent 4 | trim }}
{{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "rejob.metadata" (dict "root" . "name" "rejob-records") }}
rules:
  # Both Jobs are stored before a swap. They can hold passwords, so the records are Secrets. One more has the
  # API server's addresses.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, create, patch, delete]
  {{- if not .Values.readOnly }}
  # A change to this Job, which never has a pod, shows that the watch on all Jobs is current. No skip does without.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create]
  - apiGroups: [batch]
    resources: [jobs/status]
    resourceNames: [rejob-watch-marker]
    verbs: [patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "rejob.metadata" (dict "root" . "name" "rejob-records") }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: rejob-records
subjects:
  - {{ include "rejob.subject" . | indent 4 | trim }}
{{- with .Values.policyReaders }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "rejob.metadata" (dict "root" $ "name" "rejob-policy-reader") }}
rules:
  # `rejob check` and `rejob scan` read the policy in force.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [rejob]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "rejob.metadata" (dict "root" $ "name" "rejob-policy-reader") }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: rejob-policy-reader
subjects:
  {{- toYaml . | nindent 2 }}
{{- end }}
