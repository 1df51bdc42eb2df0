apiVersion: v1
kind: Service
metadata:
  name: db
  labels:
    kustomize.toolkit.fluxcd.io/name: store
    kustomize.toolkit.fluxcd.io/namespace: flux-system
spec:
  selector: {app: db}
  ports: [{port: 5432}]
---
apiVersion: v1
kind: Secret
metadata:
  name: generated
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: maker
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: maker
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: maker
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: maker}
subjects:
  - {kind: ServiceAccount, name: maker, namespace: store}
