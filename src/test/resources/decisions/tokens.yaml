name: A new rerun token replaces an unchanged Job, whatever on-change says of changes
sent: {rerun: "2"}
facts: {update: ACCEPTED}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy reject (default): a new rejob.dev/rerun token
---
name: It brings a change along
live: {rerun: "1"}
sent: {rerun: "2", image: "shop:2"}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy reject (default): a new rejob.dev/rerun token; ~ container main: image shop:1 -> shop:2
---
name: A token that a rollback brings back is not new
live: {rerun: "2"}
sent: {rerun: "1"}
facts: {memory: {runs: [{job: {rerun: "1"}}]}}
then: |
  allowed
  stores metadata.annotations.rejob.dev/rerun = 1
---
name: To remove a token runs nothing
live: {rerun: "2"}
sent: {rerun: null}
then: |
  allowed
  drops metadata.annotations.rejob.dev/rerun
---
name: A token update has every check of a swap
sent: {rerun: "2"}
facts: {missingRight: delete}
then: |
  refused, 403
  Job "migrate" was not changed. Replacing the Job takes the right to delete it, which user "ci" lacks. It is untouched (Complete, 30m ago).
  Deploy as a user who may create and delete Jobs in this namespace. Policy: reject (default).
---
name: protect refuses a token
live: {on-change: protect}
sent: {rerun: "2"}
then: |
  refused, 403
  Job "migrate" was not changed. It has a new rejob.dev/rerun token, but protect (annotation) allows no other run. It is untouched (Complete, 30m ago).
  Put the token back, or have the policy changed first. Then deploy again. Policy: protect (annotation).
---
name: So does an enforced keep
sent: {rerun: "2"}
policy: {rules: [{name: init, onChange: keep, enforce: true}]}
then: |
  refused, 403
  Job "migrate" was not changed. It has a new rejob.dev/rerun token, but keep (enforced rule "init") allows no other run. It is untouched (Complete, 30m ago).
  Put the token back, or have the policy changed first. Then deploy again. Policy: keep (enforced rule "init").
---
name: So does an enforced once
sent: {rerun: "2"}
policy: {rules: [{name: init, run: once, enforce: true}]}
then: |
  refused, 403
  Job "migrate" was not changed. It has a new rejob.dev/rerun token, but run: once (enforced rule "init") allows no other run. It is untouched (Complete, 30m ago).
  Put the token back, or have the policy changed first. Then deploy again. Policy: run: once (enforced rule "init").
---
name: A once that is not enforced allows it
live: {run: once}
sent: {rerun: "2"}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy run: once (annotation): a new rejob.dev/rerun token
---
name: A retry token leaves a success alone
sent: {retry: "2"}
then: |
  allowed
  stores metadata.annotations.rejob.dev/retry = 2
---
name: And replaces a failed Job, also under an enforced once
live: {status: {conditions: [{type: Failed, status: "True"}]}}
sent: {retry: "2"}
policy: {rules: [{name: init, run: once, enforce: true}]}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy run: once (enforced rule "init"): a new rejob.dev/retry token
---
name: While the controller is down, a token is not swallowed
sent: {rerun: "2"}
fallback: UNREACHABLE
then: |
  unavailable, 403
  Job "migrate": this change needs a new Job, and Rejob's controller cannot be reached, so the Job is untouched.
  Deploy again when it is back.
---
name: On a create, a new rerun token runs a Job that would be skipped
create: {run: once, rerun: "2"}
facts: {memory: {runs: [{}]}}
then: |
  start
---
name: A known one does not
create: {run: once, rerun: "1"}
facts: {memory: {runs: [{job: {rerun: "1"}}, {job: {rerun: "2"}}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":1}
  stores spec.completions = 0
  Warning: Job "migrate" was skipped, policy run: once (annotation): The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
  Warning: Not compared: its spec and configuration. The Job runs once, however they have changed.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: Nor does a retry token after a success
create: {run: once, retry: "2"}
facts: {memory: {runs: [{}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":1}
  stores spec.completions = 0
  Warning: Job "migrate" was skipped, policy run: once (annotation): The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
  Warning: Not compared: its spec and configuration. The Job runs once, however they have changed.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: Under an enforced once the create is refused
create: {rerun: "2"}
policy: {rules: [{name: init, run: once, enforce: true}]}
facts: {memory: {runs: [{}]}}
then: |
  deny, 403
  Job "migrate" was not created. It has a new rejob.dev/rerun token, but run: once (enforced rule "init") allows no other run.
  Put the token back, or have the policy changed first. Then deploy again. Policy: run: once (enforced rule "init").
---
name: rejob rerun and restore mean to run
create: {run: once, ticket: '{"v":1,"record":"r","user":"","edit":"","expires":"2026-01-01T12:00:20Z"}'}
facts: {memory: {runs: [{}]}}
then: |
  start
---
name: Their ticket gives nothing to someone who may not delete the Job
create: {run: once, ticket: '{"v":1,"record":"r","user":"","edit":"","expires":"2026-01-01T12:00:20Z"}'}
facts: {mayDelete: false, memory: {runs: [{}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":1}
  stores spec.completions = 0
  Warning: Job "migrate" was skipped, policy run: once (annotation): The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
  Warning: Not compared: its spec and configuration. The Job runs once, however they have changed.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: One update cannot trade protect for keep and bring a token
live: {on-change: protect}
sent: {on-change: keep, rerun: "2"}
then: |
  refused, 403
  Job "migrate" was not changed. It has a new rejob.dev/rerun token, but protect (annotation) allows no other run. It is untouched (Complete, 30m ago).
  Put the token back, or have the policy changed first. Then deploy again. Policy: keep (annotation).
