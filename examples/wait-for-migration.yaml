# Each pod starts once its own version has migrated, under the run key "migrate".
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shop-sees-runs
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rejob-view}
subjects:
  - {kind: ServiceAccount, name: shop}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      serviceAccountName: shop
      initContainers:
        - name: wait-for-migration
          image: REGISTRY/rejob:VERSION
          args: [wait, migrate, --image, "shop:1.0.0", --timeout, 30m]
      containers:
        - name: shop
          image: shop:1.0.0
