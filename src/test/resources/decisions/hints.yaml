name: a rejection gives the commands, and the line for the manifest
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: Flux would take an annotation off again, so there are only lines
live: {metadata: {labels: {kustomize.toolkit.fluxcd.io/name: shop}}}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  To run it again on change:  rejob.dev/on-change: recreate
  To keep the Job as it is:   rejob.dev/on-change: keep
  Flux manages the Job, so that goes under metadata.annotations in its manifest.
  Then deploy again. Policy: reject (default).
---
name: the same goes for interrupt under Argo CD
live:
  on-change: recreate
  when-running: reject
  metadata: {annotations: {argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/migrate"}}
  status: {conditions: null}
sent: {image: "shop:2"}
facts:
  pods: [{metadata: {name: migrate-x}, status: {phase: Running}}]
then: |
  refused, 403
  Job "migrate" was not changed. The Job is running (pod migrate-x). It is untouched (Active, 60m old).
    ~ container main: image shop:1 -> shop:2
  Deploy again once the pod has ended.
  To stop it for a change:  rejob.dev/when-running: interrupt
  Argo CD manages the Job, so that goes under metadata.annotations in its manifest. Policy: recreate (annotation).
---
name: a preview that a tool writes back is not stored
live: {on-change: recreate}
sent: {would-recreate: "~ container main: image shop:1 -> shop:2"}
then: |
  allowed
---
name: keep is not offered for a failed Job
live: {status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-01-01T11:55:00Z"}]}}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Failed, 5m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: no annotation is offered against an enforced rule
policy: {rules: [{name: frozen, onChange: reject, enforce: true}]}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  No annotation overrides this policy. Give the Job a new name, or ask whoever runs Rejob. Policy: reject (enforced rule "frozen").
---
name: nor for a Job that has a controller
live: {metadata: {ownerReferences: [{kind: CronJob, name: nightly, controller: true}]}}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  The Job is controlled by CronJob nightly, so Rejob does not replace it. Make the change in its owner, or have a policy rule say replaceOwned: true. Policy: reject (default).
---
name: a line for the manifest is quoted where YAML needs it
live:
  ignore-changes: "labels:*"
  metadata: {labels: {helm.toolkit.fluxcd.io/name: shop}}
  container: {env: [{name: A}, {name: B}]}
sent: {container: {env: [{name: B}, {name: A}]}}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: env (order changed)
  Only the order differs.
  To ignore such changes:     rejob.dev/ignore-changes: "labels:*,env-order"
  To run it again on change:  rejob.dev/on-change: recreate
  To keep the Job as it is:   rejob.dev/on-change: keep
  Flux manages the Job, so that goes under metadata.annotations in its manifest.
  Then deploy again. Policy: reject (default).
---
name: one change in many containers takes one line
live: {pod: {containers: [{name: a, image: "shop:1"}, {name: b, image: "shop:1"}, {name: c, image: "shop:1"}]}}
sent: {pod: {containers: [{name: a, image: "shop:2"}, {name: b, image: "shop:2"}, {name: c, image: "shop:2"}]}}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ containers a, b, c: image shop:1 -> shop:2
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: a generated ConfigMap's two names are shown
live: {pod: {volumes: [{name: config, configMap: {name: settings-4h2mbtbbt6}}]}}
sent: {pod: {volumes: [{name: config, configMap: {name: settings-9t7f5gk8cd}}]}}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ volume config: configMap.name settings-4h2mbtbbt6 -> settings-9t7f5gk8cd
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
