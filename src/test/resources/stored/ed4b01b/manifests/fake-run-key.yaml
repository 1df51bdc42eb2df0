apiVersion: v1
kind: Secret
metadata:
  name: rejob-run-key
  namespace: rejob
immutable: true
stringData:
  key-v1: fake-key-for-tests-only-00000000
