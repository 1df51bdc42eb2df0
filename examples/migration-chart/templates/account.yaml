apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}
---
# Unlike Rejob's own role rejob-view, this one outlasts an uninstall of Rejob.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ .Release.Name }}-sees-migration
rules:
  - apiGroups: [rejob.dev]
    resources: [jobruns]
    resourceNames: [{{ .Release.Name }}-migrate]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .Release.Name }}-sees-migration
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ .Release.Name }}-sees-migration}
subjects:
  - {kind: ServiceAccount, name: {{ .Release.Name }}}
