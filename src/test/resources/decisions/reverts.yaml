name: a rollback runs the earlier template again, and says so
live: {on-change: recreate, image: "shop:2"}
sent: {image: "shop:1"}
facts: {memory: {runs: [{}]}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced with an earlier template that runs again, policy recreate (annotation): ~ container main: image shop:2 -> shop:1
---
name: on-revert keep keeps even a failed Job, and needs no right to delete it
live:
  on-change: recreate
  on-revert: keep
  image: "shop:2"
  status: {conditions: [{type: Failed, status: "True"}]}
sent: {image: "shop:1"}
facts: {memory: {runs: [{}]}, missingRight: delete}
then: |
  kept
  Warning: Job "migrate" was kept on a revert, policy recreate (annotation): not applied: ~ container main: image shop:2 -> shop:1
---
name: it does not keep a template that never ran
live: {on-change: recreate, on-revert: keep, image: "shop:2"}
sent: {image: "shop:3"}
facts: {memory: {runs: [{}]}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:2 -> shop:3
---
name: a kept revert marks the Job only if it removes a field
live: {on-change: recreate, on-revert: keep, container: {args: [--verbose]}}
sent: {container: {args: null}}
facts: {memory: {runs: [{}]}}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":["container main: args"]}
  Warning: Job "migrate" was kept on a revert, policy recreate (annotation): not applied: - container main: args - --verbose
---
name: a revert is known after another webhook's rewrite
live: {on-change: recreate, on-revert: keep, image: "shop:2", pod: {priorityClassName: batch}}
sent: {image: "shop:1", pod: {priorityClassName: null}}
facts:
  onCreate: {pod: {priorityClassName: batch}}
  memory: {runs: [{job: {pod: {priorityClassName: batch}}}]}
then: |
  kept
  Warning: Job "migrate" was kept on a revert, policy recreate (annotation): not applied: ~ container main: image shop:2 -> shop:1
---
name: it does not keep a template whose run failed, just as a create would run it
live: {on-change: recreate, on-revert: keep, image: "shop:2"}
sent: {image: "shop:1"}
facts: {memory: {runs: [{ended: Failed}]}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced with an earlier template that runs again, policy recreate (annotation): ~ container main: image shop:2 -> shop:1
