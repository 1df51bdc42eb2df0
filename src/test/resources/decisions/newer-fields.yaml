name: spec.scheduling is immutable
live: {on-change: protect}
sent: {spec: {scheduling: {gang: {minCount: 2}}}}
then: |
  refused, 403
  Job "migrate" was not changed. The Job is protected, and this change needs a new one. It is untouched (Complete, 30m ago).
    + scheduling {gang {minCount 2}}
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate --overwrite
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep --overwrite
  If the manifest sets the annotation, change it there too:  rejob.dev/on-change: recreate
  Then deploy again. Policy: protect (annotation).
---
name: a field that Rejob has never heard of is kept like any other, if the server refuses it
live: {on-change: keep, spec: {future: 1}}
sent: {spec: {future: 2, backoffLimit: 3}}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  stores spec.backoffLimit = 3
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: ~ future 1 -> 2
---
name: and passes if the server accepts it
live: {on-change: keep, spec: {future: 1}}
sent: {spec: {future: 2}}
facts: {update: ACCEPTED}
then: |
  allowed
  stores spec.future = 2
