# RBAC cannot leave a namespace out of a cluster-wide right, nor limit a patch to one field. This does both for Rejob's
# own account, which has no right to change or remove it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rejob-own-account
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    # The registration has no namespace, and so passes any selector.
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values: {{ include "rejob.excludedNamespaces" . }}
    resourceRules:
      - apiGroups: [batch]
        apiVersions: [v1]
        resources: [jobs, jobs/status]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE, UPDATE, DELETE]
      {{- if .Values.configWatch.enabled }}
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments, statefulsets, daemonsets]
        operations: [UPDATE]
      {{- end }}
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: [v1]
        resources: [mutatingwebhookconfigurations]
        operations: [UPDATE]
  matchConditions:
    - name: rejob
      expression: request.userInfo.username == "{{ include "rejob.user" . }}"
  variables:
    - name: registration
      expression: request.resource.resource == "mutatingwebhookconfigurations"
    - name: after
      expression: dyn(object)
    - name: before
      expression: dyn(oldObject)
    # Rejob creates this Job so that it can have no pod, and from then on writes only its status.
    - name: marker
      expression: |-
        request.resource.resource == "jobs" && request.namespace == "{{ .Release.Namespace }}" &&
        request.operation != "DELETE" && variables.after.metadata.?name.orValue("") == "rejob-watch-marker" &&
        (request.operation == "CREATE" ?
          variables.after.spec.?completions.orValue(1) == 0 && variables.after.spec.?parallelism.orValue(1) == 0 :
          request.?subResource.orValue("") == "status")
  validations:
    - expression: variables.registration || variables.marker
      reason: Forbidden
      message: Rejob's account may not write Jobs, pods or workloads in a namespace that Rejob does not cover.
    # A guard has no secret, and its path stays too. The sandbox registers a URL in place of the Service.
    - expression: |-
        !variables.registration || (
          {{- include "rejob.cel.equalExcept" (list "variables.after.metadata" "variables.before.metadata" (list "managedFields" "resourceVersion" "generation")) | nindent 10 }} &&
          variables.after.?webhooks.orValue([]).map(entry, entry.name) == variables.before.webhooks.map(entry, entry.name) &&
          variables.after.webhooks.all(n, variables.before.webhooks.all(o, n.name != o.name || n == o || (
            !n.name.startsWith("guard-") &&
            {{- include "rejob.cel.equalExcept" (list "n" "o" (list "clientConfig")) | nindent 12 }} &&
            n.clientConfig.?caBundle == o.clientConfig.?caBundle &&
            has(n.clientConfig.url) == has(o.clientConfig.url) &&
            (has(n.clientConfig.url) ?
              n.clientConfig.url.split("/")[2] == o.clientConfig.url.split("/")[2] &&
              n.clientConfig.url.matches("^https://[^/]+/mutate/[0-9a-f-]+$") :
              {{- include "rejob.cel.equalExcept" (list "n.clientConfig.service" "o.clientConfig.service" (list "path")) | nindent 14 }} &&
              n.clientConfig.service.?path.orValue("").matches("^/mutate/[0-9a-f-]+$"))))))
      reason: Forbidden
      message: Rejob's account may change nothing in its registration but the secret path.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rejob-own-account
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
spec:
  policyName: rejob-own-account
  validationActions: [Deny]
