name: a rejection says when only version labels differ, and how to ignore them
live: {spec: {template: {metadata: {labels: {app.kubernetes.io/version: 1.9.0}}}}}
sent: {spec: {template: {metadata: {labels: {app.kubernetes.io/version: 1.9.1}}}}}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ label app.kubernetes.io/version 1.9.0 -> 1.9.1
  Only labels differ.
  To ignore such changes:     kubectl -n shop annotate job migrate rejob.dev/ignore-changes=cosmetic
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: or only timestamps, and adds to what is ignored already
live: {ignore-changes: "labels:build", spec: {template: {metadata: {annotations: {rendered: "2026-03-01T10:00:00Z"}}}}}
sent: {spec: {template: {metadata: {annotations: {rendered: "2026-03-02T11:00:00Z"}}}}}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ annotation rendered 2026-03-01T10:00:00Z -> 2026-03-02T11:00:00Z
  Only timestamps differ.
  To ignore such changes:     kubectl -n shop annotate job migrate rejob.dev/ignore-changes=labels:build,cosmetic --overwrite
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: or only the order of env entries
live: {container: {env: [{name: A, value: "1"}, {name: B, value: "2"}]}}
sent: {container: {env: [{name: B, value: "2"}, {name: A, value: "1"}]}}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: env (order changed)
  Only the order differs.
  To ignore such changes:     kubectl -n shop annotate job migrate rejob.dev/ignore-changes=env-order
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: an ignored change succeeds, the Job stays, and the mutable part is applied
policy: {rules: [{name: charts, onChange: recreate, ignoreChanges: [cosmetic]}]}
live: {spec: {template: {metadata: {labels: {helm.sh/chart: shop-1.9.0}}}}}
sent: {spec: {backoffLimit: 3, template: {metadata: {labels: {helm.sh/chart: shop-1.9.1}}}}}
then: |
  ignored
  stores spec.backoffLimit = 3
  Warning: Job "migrate" was kept as the changes are ignored, policy recreate (rule "charts"): not applied: ~ label helm.sh/chart shop-1.9.0 -> shop-1.9.1
---
name: it does under protect too, and by glob
live: {on-change: protect, ignore-changes: "annotations:ci.example/*"}
sent: {spec: {template: {metadata: {annotations: {ci.example/build: "17"}}}}}
then: |
  ignored
  Warning: Job "migrate" was kept as the changes are ignored, policy protect (annotation): not applied: + annotation ci.example/build=17
---
name: a glob for labels does not cover an annotation
live: {on-change: recreate, ignore-changes: "labels:ci.example/*"}
sent: {spec: {template: {metadata: {annotations: {ci.example/build: "17"}}}}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): + annotation ci.example/build=17
---
name: with a real change beside it the mode applies, to both
live: {on-change: recreate, ignore-changes: cosmetic, spec: {template: {metadata: {labels: {version: "1"}}}}}
sent: {image: "shop:2", spec: {template: {metadata: {labels: {version: "2"}}}}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2; ~ label version 1 -> 2
---
name: env-order ignores a new order
live: {ignore-changes: env-order, container: {env: [{name: A, value: "1"}, {name: B, value: "2"}]}}
sent: {container: {env: [{name: B, value: "2"}, {name: A, value: "1"}]}}
then: |
  ignored
  Warning: Job "migrate" was kept as the changes are ignored, policy reject (default): not applied: ~ container main: env (order changed)
---
name: unless a value refers to another
live:
  on-change: recreate
  ignore-changes: env-order
  container: {env: [{name: A, value: "1"}, {name: B, value: "$(A)"}]}
sent: {container: {env: [{name: B, value: "$(A)"}, {name: A, value: "1"}]}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: env (order changed)
---
name: a blank list is replaced, not added to
live: {ignore-changes: " ", spec: {template: {metadata: {labels: {version: "1"}}}}}
sent: {spec: {template: {metadata: {labels: {version: "2"}}}}}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ label version 1 -> 2
  Only labels differ.
  To ignore such changes:     kubectl -n shop annotate job migrate rejob.dev/ignore-changes=cosmetic --overwrite
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: resources covers those of the pod and of its containers
live: {on-change: recreate, ignore-changes: resources}
sent: {pod: {resources: {limits: {cpu: "1"}}}, container: {resources: {limits: {cpu: "1"}}}}
then: |
  ignored
  Warning: Job "migrate" was kept as the changes are ignored, policy recreate (annotation): not applied: + container main: resources.limits.cpu=1; + resources {limits {cpu 1}}
---
name: And no other field of the pod
live: {on-change: recreate, ignore-changes: resources}
sent: {pod: {hostname: a}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): + hostname a
