apiVersion: kapp.k14s.io/v1alpha1
kind: Config
rebaseRules:
  - path: [metadata, uid]
    type: remove
    resourceMatchers: [{apiVersionKindMatcher: {apiVersion: batch/v1, kind: Job}}]
