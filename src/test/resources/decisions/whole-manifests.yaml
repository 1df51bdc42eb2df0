# kubectl replace and helm --force send a PUT, which lacks the uid and all that the API server generated.
# The server puts the uid back after admission.
name: an unchanged manifest gets the generated selector and labels back
live:
  spec:
    selector: {matchLabels: {batch.kubernetes.io/controller-uid: live}}
    template: {metadata: {labels: {batch.kubernetes.io/controller-uid: live, job-name: migrate}}}
sent: {metadata: {uid: null}, spec: {selector: null, template: {metadata: null}}}
then: |
  allowed
  drops metadata.uid
---
name: and the settings that kubectl annotate gave the Job
live: {on-change: protect, guard-delete: "true", spec: {selector: {matchLabels: {controller-uid: live}}}}
sent: {metadata: {uid: null, annotations: null}, spec: {selector: null}}
then: |
  allowed
  drops metadata.uid
---
name: a PUT of a Job that was read first can take a setting off
live: {guard-delete: "true", spec: {selector: {matchLabels: {controller-uid: live}}}}
sent: {guard-delete: null, metadata: {uid: null}}
then: |
  allowed
  drops metadata.annotations.rejob.dev/guard-delete
  drops metadata.uid
---
name: a whole manifest recreates a kept Job that lost a field, since it inherits nothing
live: {on-change: recreate, diverged: '{"v":2,"removed":["container main: env DEBUG"]}'}
sent: {image: "shop:2", diverged: null, metadata: {uid: null}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2
---
name: a PUT that names no version is not stale
live: {on-change: recreate}
sent: {image: "shop:2", metadata: {uid: null, resourceVersion: null}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2
---
name: a stale one is left to the server's conflict check, and deletes nothing
live: {on-change: recreate}
sent: {image: "shop:2", metadata: {resourceVersion: "6"}}
then: |
  allowed
  stores metadata.resourceVersion = 6
  stores spec.template.spec.containers[0].image = shop:2
---
name: under keep it gets 403, since a force option deletes on a conflict
live: {on-change: keep}
sent: {image: "shop:2", metadata: {resourceVersion: "6"}}
then: |
  refused, 403
  Job "migrate" was not changed. The request names a resourceVersion that is not the Job's current one. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Leave metadata.resourceVersion out, or read the Job again. Policy: keep (annotation).
---
name: a PUT is not made stale by the interruption that it caused
live:
  on-change: recreate
  when-running: interrupt
  interrupted: '{"v":1,"resourceVersion":"6","suspendNew":false}'
  spec: {suspend: true}
  status: {conditions: null}
sent: {image: "shop:2", metadata: {resourceVersion: "6"}}
facts: {interruptionOnRecord: true}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was interrupted, which stopped its run, and replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2
---
name: but an older one is stale all the same
live:
  on-change: recreate
  when-running: interrupt
  interrupted: '{"v":1,"resourceVersion":"6","suspendNew":false}'
  spec: {suspend: true}
  status: {conditions: null}
sent: {image: "shop:2", metadata: {resourceVersion: "5"}}
facts: {interruptionOnRecord: true}
then: |
  allowed
  stores metadata.resourceVersion = 5
  stores spec.template.spec.containers[0].image = shop:2
---
name: a PUT does not lose to Rejob's own write of a skipped Job's status
live: {run: when-changed, skipped: true}
sent: {metadata: {uid: null, resourceVersion: "6"}}
facts: {onlyStatusMoved: true}
then: |
  unchanged
  drops metadata.uid
---
name: but it does to any other write
live: {run: when-changed, skipped: true}
sent: {metadata: {uid: null, resourceVersion: "6"}}
then: |
  unchanged
  stores metadata.resourceVersion = 6
  drops metadata.uid
