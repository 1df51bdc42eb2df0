kind: Application
spec:
  ignoreDifferences:
    - {group: batch, kind: Job, jsonPointers: [/spec/completions]}
    - {group: batch, kind: Job, name: seed, jsonPointers: [/spec/template]}
