name: an update that touches no immutable field passes
live: {on-change: recreate}
sent: {spec: {backoffLimit: 3}, metadata: {labels: {team: payments}}}
then: |
  allowed
  stores metadata.labels.team = payments
  stores spec.backoffLimit = 3
---
name: the same amount in another spelling is no change
live: {on-change: recreate, container: {resources: {limits: {memory: 1Gi, cpu: 500m}}}}
sent: {container: {resources: {limits: {memory: "1073741824", cpu: "0.5"}}}}
then: |
  allowed
  stores spec.template.spec.containers[0].resources.limits.cpu = 0.5
  stores spec.template.spec.containers[0].resources.limits.memory = 1073741824
---
name: reject answers 422 with the diff, and no env value
sent:
  container: {image: "shop:2", env: [{name: DB_URI, value: "postgres://shop:another-s3cret@db/shop"}]}
  spec: {template: {metadata: {labels: {team: payments}}}}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
    ~ container main: env DB_URI (value hidden)
    + label team=payments
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: the 422 names the field that changed
live: {on-change: reject, spec: {completions: 1}}
sent: {spec: {completions: 3}}
then: |
  rejected, 422 at spec.completions
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ completions 1 -> 3
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate --overwrite
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep --overwrite
  If the manifest sets the annotation, change it there too:  rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (annotation).
---
name: protect answers 403, on which no force option deletes
live: {on-change: protect}
sent: {image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. The Job is protected, and this change needs a new one. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate --overwrite
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep --overwrite
  If the manifest sets the annotation, change it there too:  rejob.dev/on-change: recreate
  Then deploy again. Policy: protect (annotation).
---
name: a 403 never holds the words on which Flux deletes, not even in a quotation
live: {on-change: protect, container: {args: ["table is immutable"]}}
sent: {container: {args: ["an Immutable Field"]}}
then: |
  refused, 403
  Job "migrate" was not changed. The Job is protected, and this change needs a new one. It is untouched (Complete, 30m ago).
    ~ container main: args
        - table is-immutable
        + an Immutable-Field
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate --overwrite
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep --overwrite
  If the manifest sets the annotation, change it there too:  rejob.dev/on-change: recreate
  Then deploy again. Policy: protect (annotation).
---
name: recreate replaces the Job, and lets the request's own write lose
live: {on-change: recreate}
sent: {image: "shop:2", spec: {backoffLimit: 3}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2
---
name: recreate may arrive with the change
sent: {on-change: recreate, spec: {completions: 3}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): + completions 3
---
name: keep applies the mutable part alone
live: {on-change: keep}
sent: {image: "shop:2", spec: {backoffLimit: 3}, metadata: {labels: {team: payments}}}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  stores metadata.labels.team = payments
  stores spec.backoffLimit = 3
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: ~ container main: image shop:1 -> shop:2
---
name: keep also holds back a mutable field that is valid only with the immutable one
live: {on-change: keep}
sent: {spec: {backoffLimitPerIndex: 1, maxFailedIndexes: 2, backoffLimit: 5, activeDeadlineSeconds: 60}}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  stores spec.activeDeadlineSeconds = 60
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: + backoffLimitPerIndex 1
---
name: keep stays on the Job when a manifest drops the annotation along with a change
live: {on-change: keep}
sent: {on-change: null, image: "shop:2"}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: ~ container main: image shop:1 -> shop:2
---
name: keep does not swallow the fix for a failed Job
live:
  on-change: keep
  status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-01-01T11:55:00Z"}]}
sent: {image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. The Job is to be kept, but it has failed, and keeping it would swallow this change. It is untouched (Failed, 5m ago).
    ~ container main: image shop:1 -> shop:2
  If it is safe to run again:  kubectl -n shop delete job migrate
  Then deploy again. Policy: keep (annotation).
---
name: nor for a Job that cannot start
live: {on-change: keep, status: {conditions: null}}
sent: {image: "shop:2"}
facts:
  pods:
    - status: {phase: Pending}
    - status: {phase: Pending, containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff}}}]}
then: |
  refused, 403
  Job "migrate" was not changed. The Job is to be kept, but its pod cannot start (ImagePullBackOff), and keeping it would swallow this change. It is untouched (Active, 60m old).
    ~ container main: image shop:1 -> shop:2
  If it is safe to run again:  kubectl -n shop delete job migrate
  Then deploy again. Policy: keep (annotation).
---
name: a Job is kept while one of its pods works, though another is stuck
live: {on-change: keep, status: {conditions: null}}
sent: {image: "shop:2"}
facts:
  pods: [{status: {phase: Running}}, {status: {phase: Pending, conditions: [{reason: Unschedulable}]}}]
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: ~ container main: image shop:1 -> shop:2
---
name: a complete Job is kept whatever pods it has left behind
live: {on-change: keep}
sent: {image: "shop:2"}
facts:
  pods: [{status: {phase: Pending, conditions: [{reason: Unschedulable}]}}]
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: ~ container main: image shop:1 -> shop:2
