{{- if not .Values.audit }}
# The webhook stamps each create that it has seen. The API server evaluates this itself, so while Rejob is down a
# run-once Job cannot run a second time, and the export of a skipped Job cannot pass for a run.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rejob-guard-once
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
    - name: not-rejob
      expression: request.userInfo.username != "{{ include "rejob.user" . }}"
    - name: unowned
      expression: |-
        [object].all(job, {{ include "rejob.cel.unowned" . }})
    # A hook for tests, deletes or failed syncs is never skipped, so an outage need not hold up an uninstall.
    - name: part-of-deploys
      expression: |-
        object.metadata.?annotations["rejob.dev/skipped"].hasValue() ||
        !(object.metadata.?annotations["helm.sh/hook"].orValue("") + "," +
          object.metadata.?annotations["argocd.argoproj.io/hook"].orValue("")).matches(
          "(?i)^[\\s,]*((test(-success|-failure)?|(pre|post)-?delete|syncfail)\\s*(,[\\s,]*|$))+$")
  variables:
    # A mistyped value may have meant "once".
    - name: run
      expression: |-
        {{- include "rejob.cel.run" . | nindent 8 }}
    # Ownership is worked out before admission, so a stamp that has an owner was sent by the client.
    - name: stamped
      expression: |-
        {{- if .Values.readOnly }}
        false
        {{- else }}
        object.metadata.?annotations["rejob.dev/stamp"].hasValue() &&
        !object.metadata.?managedFields.orValue([]).exists(entry,
          dyn(entry).?fieldsV1["f:metadata"]["f:annotations"]["f:rejob.dev/stamp"].hasValue())
        {{- end }}
  validations:
    - expression: variables.run in {{ include "rejob.repeatableRuns" . }} || variables.stamped
      reason: Forbidden
      message: >-
        {{- if .Values.readOnly }}
        The Job is to run once, and a read-only Rejob remembers no runs, so nobody knows whether it has run already.
        Set Rejob's chart value readOnly to false, or give the Job rejob.dev/on-change: keep in place of run: once.
        {{- else }}
        The Job is to run once, and Rejob did not answer, so nobody knows whether it has run already.
        Deploy again when Rejob is back.
        {{- end }}
    - expression: |-
        !object.metadata.?annotations["rejob.dev/skipped"].hasValue() || variables.stamped
      reason: Forbidden
      message: >-
        {{- if .Values.readOnly }}
        This is a copy of a skipped Job, which would never run. Create the Job from its own manifest.
        {{- else }}
        This is a copy of a skipped Job, which would never run, and Rejob did not answer.
        Create the Job from its own manifest, or deploy again when Rejob is back.
        {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rejob-guard-once
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
spec:
  policyName: rejob-guard-once
  validationActions: [Deny]
{{- end }}
