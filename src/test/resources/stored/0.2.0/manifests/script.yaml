apiVersion: v1
kind: ConfigMap
metadata:
  name: script
data:
  SCRIPT: echo one
