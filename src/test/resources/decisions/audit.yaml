name: an audit rule says what it would do, and changes nothing
policy: {rules: [{name: trial, onChange: recreate, audit: true}]}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
  Audit: Job "migrate" would be replaced, policy recreate (rule "trial"): ~ container main: image shop:1 -> shop:2
---
name: it does not hold a swap back either
policy: {defaults: {onChange: recreate}, rules: [{name: trial, onChange: keep, audit: true}]}
sent: {image: "shop:2"}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (default): ~ container main: image shop:1 -> shop:2
  Audit: Job "migrate" would be kept, policy keep (rule "trial"): not applied: ~ container main: image shop:1 -> shop:2
---
name: it tells of a rejection
policy: {defaults: {onChange: keep}, rules: [{name: trial, onChange: reject, audit: true}]}
sent: {image: "shop:2"}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (default): not applied: ~ container main: image shop:1 -> shop:2
  Audit: Job "migrate" would be refused a change, policy reject (rule "trial"): ~ container main: image shop:1 -> shop:2
---
name: and of what would stand in the way
policy: {rules: [{name: trial, onChange: recreate, audit: true, enforce: true}]}
live: {on-change: keep, guard-delete: "true"}
sent: {image: "shop:2"}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: ~ container main: image shop:1 -> shop:2
  Audit: Job "migrate" would be refused a change (The Job is guarded against deletion, so it cannot be replaced), policy recreate (enforced rule "trial"): ~ container main: image shop:1 -> shop:2
---
name: it is a dry run, so it suspends nothing
policy:
  defaults: {onChange: keep}
  rules: [{name: trial, onChange: recreate, whenRunning: interrupt, audit: true}]
live: {status: {conditions: null}}
sent: {image: "shop:2"}
facts: {pods: [{status: {phase: Running}}]}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (default): not applied: ~ container main: image shop:1 -> shop:2
  Audit: Job "migrate" would be replaced once its run has been stopped, policy recreate (rule "trial"): ~ container main: image shop:1 -> shop:2
---
name: a rule that only the sent Job matches is tried against the policy that the live one has
policy: {defaults: {onChange: keep}, rules: [{name: trial, match: {labels: {run: again}}, onChange: recreate, audit: true}]}
sent: {image: "shop:2", metadata: {labels: {run: again}}}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  stores metadata.labels.run = again
  Warning: Job "migrate" was kept, policy keep (default): not applied: ~ container main: image shop:1 -> shop:2
  Audit: Job "migrate" would be refused a change (One update cannot both lift keep (default) and change the Job), policy recreate (rule "trial"): ~ container main: image shop:1 -> shop:2
---
name: it is silent where an annotation would beat it
policy: {rules: [{name: trial, onChange: recreate, audit: true}]}
live: {on-change: keep}
sent: {image: "shop:2"}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: ~ container main: image shop:1 -> shop:2
