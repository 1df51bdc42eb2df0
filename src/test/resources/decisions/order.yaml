name: going back along the line of swaps is a revert
live: {on-change: recreate, on-revert: keep, image: "shop:3"}
sent: {image: "shop:1"}
facts: {memory: {runs: [{}, {job: {image: "shop:2"}}]}}
then: |
  kept
  Warning: Job "migrate" was kept on a revert, policy recreate (annotation): not applied: ~ container main: image shop:3 -> shop:1
---
name: the templates of a Job that was deleted since do not count
live: {on-change: recreate, on-revert: keep}
sent: {image: "shop:2"}
facts: {memory: {runs: [{}, {job: {image: "shop:2"}}], installedAgain: true}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2
---
name: a deploy that waited does not undo one that came later
live: {on-change: recreate, metadata: {creationTimestamp: "2026-01-01T11:59:55Z"}, image: "shop:b"}
sent: {image: "shop:a"}
facts:
  waiting: [{ago: 12, sent: {image: "shop:a"}}]
  asked: 5
then: |
  refused, 403
  Job "migrate" was not changed. This deploy has waited 12s for its turn, and a later one has got in meanwhile. Going on would undo that one. It is untouched (Complete, 30m ago).
    ~ container main: image shop:b -> shop:a
  If this is the version that you want, deploy it again. Policy: recreate (annotation).
---
name: its patch is known on a Job that differs elsewhere too
live: {on-change: recreate, metadata: {creationTimestamp: "2026-01-01T11:59:55Z"}, container: {image: "shop:b", args: [new]}}
sent: {image: "shop:a"}
facts:
  waiting: [{ago: 12, sent: {image: "shop:a"}}]
  asked: 5
then: |
  refused, 403
  Job "migrate" was not changed. This deploy has waited 12s for its turn, and a later one has got in meanwhile. Going on would undo that one. It is untouched (Complete, 30m ago).
    ~ container main: image shop:b -> shop:a
  If this is the version that you want, deploy it again. Policy: recreate (annotation).
---
name: nor does it undo a Job that was put there by hand
live: {on-change: recreate, metadata: {creationTimestamp: "2026-01-01T11:59:55Z"}, image: "shop:b"}
sent: {image: "shop:a"}
facts: {waiting: [{ago: 12, sent: {image: "shop:a"}}]}
then: |
  refused, 403
  Job "migrate" was not changed. This deploy has waited 12s for its turn, and a later one has got in meanwhile. Going on would undo that one. It is untouched (Complete, 30m ago).
    ~ container main: image shop:b -> shop:a
  If this is the version that you want, deploy it again. Policy: recreate (annotation).
---
name: it does follow a deploy that had waited longer
live: {on-change: recreate, metadata: {creationTimestamp: "2026-01-01T11:59:55Z"}, image: "shop:b"}
sent: {image: "shop:a"}
facts:
  waiting: [{ago: 12, sent: {image: "shop:a"}}]
  asked: 30
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:b -> shop:a
---
name: another user's deploy is no retry
user: someone
live: {on-change: recreate, metadata: {creationTimestamp: "2026-01-01T11:59:55Z"}, image: "shop:b"}
sent: {image: "shop:a"}
facts: {waiting: [{ago: 12, sent: {image: "shop:a"}}]}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:b -> shop:a
---
name: nor is another change
live: {on-change: recreate, metadata: {creationTimestamp: "2026-01-01T11:59:55Z"}, image: "shop:b"}
sent: {image: "shop:c"}
facts: {waiting: [{ago: 12, sent: {image: "shop:a"}}]}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:b -> shop:c
---
name: nor one that comes long after the retry was due
live: {on-change: recreate, metadata: {creationTimestamp: "2026-01-01T11:59:55Z"}, image: "shop:b"}
sent: {image: "shop:a"}
facts: {waiting: [{ago: 60, sent: {image: "shop:a"}}]}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:b -> shop:a
---
name: a Job that Rejob has not read itself is not replaced, whatever the review says of its TTL
live: {on-change: recreate, spec: {ttlSecondsAfterFinished: 0}}
sent: {image: "shop:2"}
facts: {stored: null}
then: |
  retried
  stores metadata.annotations.rejob.dev/pass = nonce
---
name: one that it saw expire is
live: {on-change: recreate, spec: {ttlSecondsAfterFinished: 0}}
sent: {image: "shop:2"}
facts: {stored: null, sawItExpire: true}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2
---
name: a retry is known though the later deploy put a list in another order
live: {on-change: recreate, metadata: {creationTimestamp: "2026-01-01T11:59:55Z"}, container: {image: "shop:b", env: [{name: B}, {name: A}]}}
sent: {container: {image: "shop:a", env: [{name: A}, {name: B}]}}
facts: {waiting: [{ago: 12, sent: {image: "shop:a"}}]}
then: |
  refused, 403
  Job "migrate" was not changed. This deploy has waited 12s for its turn, and a later one has got in meanwhile. Going on would undo that one. It is untouched (Complete, 30m ago).
    ~ container main: image shop:b -> shop:a
    ~ container main: env (order changed)
  If this is the version that you want, deploy it again. Policy: recreate (annotation).
---
name: a rerun since then has brought nothing new
live: {on-change: recreate}
sent: {image: "shop:a"}
facts: {waiting: [{ago: 12, sent: {image: "shop:a"}}], asked: by a rerun}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:a
---
name: a create that waited does not run after one that came later
create: {run: when-changed, image: "shop:2"}
facts: {waited: 12, memory: {runs: [{}, {asked: 5, job: {image: "shop:3"}}]}}
then: |
  deny, 403
  Job "migrate" was not created. This deploy has waited 12s for its turn, and a later one has got in meanwhile. Going on would undo that one.
  If this is the version that you want, deploy it again. Policy: run: when-changed (annotation).
---
name: it does after one that came earlier
brief: true
create: {run: when-changed, image: "shop:2"}
facts: {waited: 12, memory: {runs: [{}, {asked: 30, job: {image: "shop:3"}}]}}
then: |
  start: Its spec has changed since its last run: ~ container main: image shop:3 -> shop:2.
---
name: and after a later one of the same Job, which it cannot undo
brief: true
create: {run: when-changed, image: "shop:2"}
facts: {waited: 12, memory: {runs: [{}, {asked: 5, ended: Failed, job: {image: "shop:2"}}]}}
then: |
  start: Its last run failed.
---
name: a retry that got in while Rejob was down does not stand in the way of a rollback to its Job
brief: true
create: {run: when-changed, image: "shop:2"}
facts: {waited: 30, memory: {runs: [{admitted: false, ago: 20, job: {image: "shop:2"}}, {asked: 5, ago: 5, job: {image: "shop:3"}}]}}
then: |
  start: Its spec has changed since its last run: ~ container main: image shop:3 -> shop:2.
---
name: another Job that got in then was not its retry
create: {run: when-changed, image: "shop:2"}
facts: {waited: 30, memory: {runs: [{admitted: false, ago: 20, job: {image: "shop:3"}}]}}
then: |
  deny, 403
  Job "migrate" was not created. This deploy has waited 30s for its turn, and a later one has got in meanwhile. Going on would undo that one.
  If this is the version that you want, deploy it again. Policy: run: when-changed (annotation).
---
name: nor was the same Job from a deploy that Rejob saw
create: {run: when-changed, image: "shop:2"}
facts: {waited: 30, memory: {runs: [{asked: 20, ago: 20, job: {image: "shop:2"}}, {asked: 5, ago: 5, job: {image: "shop:3"}}]}}
then: |
  deny, 403
  Job "migrate" was not created. This deploy has waited 30s for its turn, and a later one has got in meanwhile. Going on would undo that one.
  If this is the version that you want, deploy it again. Policy: run: when-changed (annotation).
