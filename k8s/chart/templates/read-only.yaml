{{- if .Values.readOnly }}
# A read-only Rejob sees no create, so the API server itself warns that a Job which asks to be skipped will run.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rejob-read-only
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: {{ include "rejob.excludedNamespaces" . }}
    resourceRules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs]
        operations: [CREATE]
  matchConditions:
    - name: named
      expression: |-
        [object].all(job, {{ include "rejob.cel.unowned" . }} && (
          {{- include "rejob.cel.remembered" . | nindent 10 }}))
  validations:
    - expression: |-
        {{- include "rejob.cel.run" . | nindent 8 }} != "when-changed"
      message: The Job runs whether or not it has changed. To have it skipped, set Rejob's chart value readOnly to false.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rejob-read-only
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
spec:
  policyName: rejob-read-only
  validationActions: [Warn]
{{- end }}
