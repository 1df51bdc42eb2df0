# Here and not in crds/, which Helm never upgrades. An uninstall leaves it, and with it all that is remembered.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: jobruns.rejob.dev
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
    rejob.dev/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: rejob.dev
  scope: Namespaced
  names: {kind: JobRun, listKind: JobRunList, plural: jobruns, singular: jobrun}
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Key, type: string, jsonPath: .spec.key}
        - {name: Outcome, type: string, jsonPath: ".spec.runs[0].result.outcome"}
        - {name: Image, type: string, jsonPath: ".spec.runs[0].request.image"}
        - {name: Age, type: date, jsonPath: ".spec.runs[0].time"}
        - {name: Skips, type: integer, jsonPath: .spec.skips.count}
      schema:
        openAPIV3Schema:
          description: What Rejob remembers of the runs under one key. To delete it is to forget.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [key]
              x-kubernetes-preserve-unknown-fields: true
              properties:
                key:
                  description: The Job's rejob.dev/run-key, or else its name.
                  type: string
                runs:
                  description: The last runs. Those that are open come first, and then the one that ended last.
                  type: array
                  items: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: joblogs.rejob.dev
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
spec:
  group: rejob.dev
  scope: Namespaced
  names: {kind: JobLog, listKind: JobLogList, plural: joblogs, singular: joblog}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: What the pod of a key's last failed run wrote, masked. Read it with rejob why.
          type: object
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
# The built-in roles view, edit and admin take these rules in.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob-view
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  # Whoever may view Jobs may see their runs.
  - apiGroups: [rejob.dev]
    resources: [jobruns]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob-view-logs
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  # The view role may read pods and their logs too. A pod that only waits for a run has no need to.
  - apiGroups: [rejob.dev]
    resources: [joblogs]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rejob-forget
  labels:
    {{- include "rejob.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  # Whoever may delete Jobs may say that one is to run again (rejob forget), or that it has run (rejob remember).
  - apiGroups: [rejob.dev]
    resources: [jobruns]
    verbs: [get, list, create, update, delete, deletecollection]
