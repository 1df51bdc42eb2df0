name: nobody gains the right to delete a Job
live: {on-change: recreate}
sent: {image: "shop:2"}
facts: {missingRight: delete}
then: |
  refused, 403
  Job "migrate" was not changed. Replacing the Job takes the right to delete it, which user "ci" lacks. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Deploy as a user who may create and delete Jobs in this namespace. Policy: recreate (annotation).
---
name: a Job that has a controller is not replaced
live: {on-change: recreate, metadata: {ownerReferences: [{kind: CronJob, name: nightly, controller: true}]}}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  The Job is controlled by CronJob nightly, so Rejob does not replace it. Make the change in its owner, or have a policy rule say replaceOwned: true. Policy: recreate (annotation).
---
name: an owner that does not control it is no obstacle
live: {on-change: recreate, metadata: {ownerReferences: [{kind: ConfigMap, name: inventory}]}}
sent: {image: "shop:2"}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2
---
name: a Job that is guarded against deletion is not replaced
live: {on-change: recreate, guard-delete: "true"}
sent: {image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. The Job is guarded against deletion, so it cannot be replaced. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  To lift the guard:  kubectl -n shop annotate job migrate rejob.dev/guard-delete-
  Then deploy again. Policy: recreate (annotation).
---
name: not even by the update that takes the guard off
live: {on-change: recreate, guard-delete: "true", metadata: {labels: {kustomize.toolkit.fluxcd.io/name: shop}}}
sent: {guard-delete: null, image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. The Job is guarded against deletion, so it cannot be replaced. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  To lift the guard:  kubectl -n shop annotate job migrate rejob.dev/guard-delete-
  Take it out of the manifest too, or Flux puts it back. Then deploy again. Policy: recreate (annotation).
---
name: a foreign finalizer would keep the name taken
live: {on-change: recreate, metadata: {finalizers: [orphan, example.com/hold]}}
sent: {image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. The finalizer example.com/hold would keep the Job's name taken after a delete. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Have the finalizer removed, then deploy again. Policy: recreate (annotation).
---
name: a Job that someone is deleting is not brought back
live: {on-change: recreate, metadata: {deletionTimestamp: "2026-01-01T11:59:59Z", finalizers: [foregroundDeletion]}}
sent: {image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. The Job is being deleted. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Deploy again when it is gone. Policy: recreate (annotation).
---
name: one that its TTL is removing is waited for
live:
  on-change: recreate
  metadata: {deletionTimestamp: "2026-01-01T12:00:00Z", finalizers: [foregroundDeletion]}
  spec: {ttlSecondsAfterFinished: 1800}
sent: {image: "shop:2"}
then: |
  waiting, 429 for 1s
  Job "migrate" was not changed. The Job is being deleted. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Deploy again when it is gone. Policy: recreate (annotation).
---
name: nothing holds up the removal of a finalizer from a Job that is being deleted
live: {on-change: protect, metadata: {deletionTimestamp: "2026-01-01T11:59:59Z", finalizers: [example.com/hold]}}
sent: {image: "mirror.example/shop:1", metadata: {finalizers: null}}
then: |
  unchanged
  drops metadata.finalizers
---
name: no Job can be created in a namespace that is being deleted
live: {on-change: recreate}
sent: {image: "shop:2"}
facts: {namespace: {terminating: true}}
then: |
  refused, 403
  Job "migrate" was not changed. The namespace is being deleted, so no Job can be created in it. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Deploy elsewhere. Policy: recreate (annotation).
---
name: a Job that its controller has not seen is not replaced yet
live: {on-change: recreate, status: {conditions: null, startTime: null}}
sent: {image: "shop:2"}
then: |
  waiting, 429 for 1s
  Job "migrate" was not changed. The Job controller has not yet seen the Job. It is untouched (Active, 60m old).
    ~ container main: image shop:1 -> shop:2
  Deploy again. Policy: recreate (annotation).
---
name: the new Job must pass a dry run
live: {on-change: recreate}
sent: {image: "shop:2"}
facts: {create: "images must come from registry.example"}
then: |
  refused, 403
  Job "migrate" was not changed. The new Job would not be accepted: images must come from registry.example. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Correct it, then deploy again. Policy: recreate (annotation).
---
name: nothing is deleted for a change that the server accepts
live: {on-change: recreate}
sent: {image: "shop:2"}
facts: {update: ACCEPTED}
then: |
  allowed
  stores spec.template.spec.containers[0].image = shop:2
---
name: nor for one that it refuses for another fault, and its words are redacted
live: {on-change: recreate}
sent: {image: "shop:2"}
facts: {update: INVALID, reason: 'env: Invalid value: "postgres://shop:hunter2-s3cret@db/shop"'}
then: |
  refused, 403
  Job "migrate" was not changed. The new Job would not be accepted: env: Invalid value: "***". It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Correct it, then deploy again. Policy: recreate (annotation).
---
name: nor if the server cannot be asked
live: {on-change: recreate}
sent: {image: "shop:2"}
facts: {update: DENIED, reason: "Only the pipeline may update Jobs."}
then: |
  refused, 403
  Job "migrate" was not changed. Rejob was not able to replace the Job: Only the pipeline may update Jobs. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Deploy again, or ask whoever runs Rejob. Policy: recreate (annotation).
---
name: twenty swaps within an hour look like a loop
live: {on-change: recreate}
sent: {image: "shop:2"}
facts:
  swaps: [600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 3599]
then: |
  refused, 403
  Job "migrate" was not changed. The Job has been replaced 20 times within 60m, which looks like a loop. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Look for a value that differs on every deploy, or two tools that fight over the Job. Swaps resume as the earlier ones age. Policy: recreate (annotation).
---
name: the brake comes off as they age
live: {on-change: recreate}
sent: {image: "shop:2"}
facts:
  swaps: [600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 600, 3600]
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2
