name: A blanket replaces a changed set-up Job
policy: {defaults: {run: when-changed}}
sent: {image: "shop:2"}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy run: when-changed (default): ~ container main: image shop:1 -> shop:2
---
name: It rejects the change of a Job that restores data
policy: {defaults: {run: when-changed}}
live: {metadata: {name: db-restore}}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  Its name is not that of a set-up Job, so run: when-changed (default) does not replace it.
  To run it again on change:  kubectl -n shop annotate job db-restore rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job db-restore rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: onChange recreate replaces any Job, also from below the blanket
policy: {defaults: {onChange: recreate}}
live: {metadata: {name: worker}}
sent: {image: "shop:2"}
facts: {namespace: {labels: {rejob.dev/run: when-changed}}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "worker" was replaced, policy recreate (default): ~ container main: image shop:1 -> shop:2
---
name: Where it cannot replace a Job, a force option gets the 422 that it would without Rejob
policy: {defaults: {run: when-changed}}
sent: {image: "shop:2"}
facts: {missingRight: delete}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  Replacing the Job takes the right to delete it, which user "ci" lacks.
  Deploy as a user who may create and delete Jobs in this namespace. Policy: run: when-changed (default).
---
name: An operator gets the 422 for its own Job
policy: {defaults: {run: when-changed}}
live: {metadata: {ownerReferences: [{kind: Shop, name: a, controller: true}]}}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  The Job is controlled by Shop a, so Rejob does not replace it. Make the change in its owner, or have a policy rule say replaceOwned: true. Policy: run: when-changed (default).
---
name: Also under a blanket once, and with a new token
policy: {defaults: {run: once}}
live: {metadata: {ownerReferences: [{kind: Shop, name: a, controller: true}]}}
sent: {image: "shop:2", rerun: "2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  The Job is controlled by Shop a, so Rejob does not replace it. Make the change in its owner, or have a policy rule say replaceOwned: true. Policy: run: once (default).
---
name: But not under keep
policy: {defaults: {onChange: keep}}
live: {metadata: {ownerReferences: [{kind: Shop, name: a, controller: true}]}}
sent: {image: "shop:2"}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (default): not applied: ~ container main: image shop:1 -> shop:2
