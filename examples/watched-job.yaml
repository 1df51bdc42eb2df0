apiVersion: v1
kind: ConfigMap
metadata:
  name: prices
data:
  currency: EUR
---
apiVersion: batch/v1
kind: Job
metadata:
  name: load-prices
  annotations:
    rejob.dev/on-change: recreate
    rejob.dev/watch-config: "true"
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: load
          image: shop:1.2.0
          envFrom:
            - configMapRef: {name: prices}
