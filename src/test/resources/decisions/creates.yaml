name: With run set nowhere, a Job runs whatever is remembered
create: {}
facts: {memory: {runs: [{}]}}
then: |
  pass
---
name: when-changed runs a Job of which nothing is remembered
create: {run: when-changed}
then: |
  start
---
name: when-changed skips a Job whose latest run succeeded with the same inputs
create: {run: when-changed}
facts: {memory: {runs: [{}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":1}
  stores spec.completions = 0
  Warning: Job "migrate" was skipped, policy run: when-changed (annotation): The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
  Warning: Not compared: what the image's tag stands for, and the data that the Job works on.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: A dry run shows the skip, also while the Job of a hook is still there
create: {run: when-changed}
dryRun: true
facts: {memory: {runs: [{stored: true}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":1}
  stores spec.completions = 0
  Warning: Job "migrate" would be skipped, policy run: when-changed (annotation): The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
  Warning: Not compared: what the image's tag stands for, and the data that the Job works on.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: Only the latest run counts, so going back runs again
create: {run: when-changed}
facts: {memory: {runs: [{}, {job: {image: "shop:2"}}]}}
then: |
  start
  Warning: Job "migrate" runs: Its spec has changed since its last run: ~ container main: image shop:2 -> shop:1.
---
name: A failed Job is tried again
create: {run: when-changed}
facts: {memory: {runs: [{ended: Failed}]}}
then: |
  start
  Warning: Job "migrate" runs: Its last run failed.
---
name: Another env value runs it
create: {run: when-changed, container: {env: [{name: DB_URI, value: other}]}}
facts: {memory: {runs: [{}]}}
then: |
  start
  Warning: Job "migrate" runs: Its spec has changed since its last run: ~ container main: env DB_URI.
---
name: A run from before the setting, whose Job was gone by then, is no ground for a skip
create: {run: when-changed}
facts: {memory: {runs: [{remembered: false}]}}
then: |
  start
  Warning: Job "migrate" runs: Rejob does not know what its last run was given.
---
name: An unknown outcome is doubt, and doubt means run
create: {run: when-changed}
facts: {memory: {runs: [{}, {ended: Unknown}]}}
then: |
  start
  Warning: Job "migrate" runs: Rejob could not see how its last run ended.
---
name: So is an image whose tag holds no digit
create: {run: when-changed, image: "registry:5000/shop:latest"}
facts: {memory: {runs: [{job: {image: "registry:5000/shop:latest"}}]}}
then: |
  start
  Warning: Job "migrate" runs: The image registry:5000/shop:latest has a tag that can move, and no digest.
---
name: So is configuration that cannot be read
create: {run: when-changed}
facts: {config: {configmap/a: unknown}, memory: {runs: [{config: {configmap/a: unknown}}]}}
then: |
  start
  Warning: Job "migrate" runs: Rejob may not read configmap/a, which its pod uses.
---
name: Changed configuration runs it
create: {run: when-changed}
facts: {config: {configmap/a: new}, memory: {runs: [{config: {configmap/a: old}}]}}
then: |
  start
  Warning: Job "migrate" runs: The content of configmap/a has changed since its last run began.
---
name: A lost digest key costs when-changed one run
create: {run: when-changed}
facts: {memory: {runs: [{key: lost}]}}
then: |
  start
  Warning: Job "migrate" runs: The key with which Rejob compares inputs has changed since its last run.
---
name: It costs once none, and neither does a change or a later failure
create: {run: once}
facts: {memory: {runs: [{key: lost, job: {image: "shop:0"}}, {ended: Failed}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":1}
  stores spec.completions = 0
  Warning: Job "migrate" was skipped, policy run: once (annotation): The run of Job "migrate" succeeded at 2025-12-30T12:00:00Z, 2d ago.
  Warning: Not compared: its spec and configuration. The Job runs once, however they have changed.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: Under once, doubt means refuse
create: {run: once}
facts: {memory: {runs: [{ended: Unknown}]}}
then: |
  deny, 403
  Job "migrate" was not created. It is to run once, and may have run already. Rejob could not see how its run of 24h ago ended.
  To have it run:  rejob forget -n shop migrate
  If its work is done:  rejob remember -n shop migrate
  Then deploy again. Policy: run: once (annotation).
---
name: A once Job that was stopped before it finished runs
create: {run: once}
facts: {memory: {runs: [{ended: Stopped}]}}
then: |
  start
---
name: A skip puts aside the fields that are not valid with zero completions
create: {run: once, spec: {completionMode: Indexed, completions: 3, maxFailedIndexes: 1, successPolicy: {rules: [{succeededCount: 1}]}}}
facts: {memory: {runs: [{}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":3,"maxFailedIndexes":1,"successPolicy":{"rules":[{"succeededCount":1}]}}
  stores spec.completions = 0
  drops spec.maxFailedIndexes
  drops spec.successPolicy
  Warning: Job "migrate" was skipped, policy run: once (annotation): The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
  Warning: Not compared: its spec and configuration. The Job runs once, however they have changed.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: The export of a skipped Job gets them back
create: {skipped: true, spec: {completions: 3, maxFailedIndexes: 1}}
then: |
  pass
  drops metadata.annotations.rejob.dev/skipped
  stores spec.completions = 3
  stores spec.maxFailedIndexes = 1
---
name: A Job with a controller is never skipped
create: {run: once, metadata: {ownerReferences: [{kind: CronJob, name: c, controller: true}]}}
facts: {memory: {runs: [{}]}}
then: |
  pass
---
name: A mistyped value may have meant once
create: {run: onec}
then: |
  deny, 403
  Job "migrate" was not created. Annotation rejob.dev/run: "onec" is not valid; did you mean "once"?
  Correct the setting, then deploy again.
---
name: The namespace's label sets run
create: {}
facts: {labels: {rejob.dev/run: once}, memory: {runs: [{}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":1}
  stores spec.completions = 0
  Warning: Job "migrate" was skipped, policy run: once (namespace label): The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
  Warning: Not compared: its spec and configuration. The Job runs once, however they have changed.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: An annotation overrides the label
create: {run: always}
facts: {labels: {rejob.dev/run: once}, memory: {runs: [{}]}}
then: |
  pass
---
name: A rule gives revisions one key, and their own names do not count
create: {metadata: {name: migrate-2}, spec: {template: {metadata: {name: migrate-2, labels: {app: migrate-2}}}}}
policy: {rules: [{name: m, match: {names: ["migrate-*"]}, run: when-changed, runKey: migrate}]}
facts: {memory: {runs: [{job: {metadata: {name: migrate-1}, spec: {template: {metadata: {name: migrate-1, labels: {app: migrate-1}}}}}}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":1}
  stores spec.completions = 0
  Warning: Job "migrate-2" was skipped, policy run: when-changed (rule "m"): The run of Job "migrate-1" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
  Warning: Not compared: what the image's tag stands for, and the data that the Job works on.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: What ignore-changes names is no input, also if the setting came after the run
create: {run: when-changed, ignore-changes: "registry,resources", image: "mirror.example/hub/shop:1", container: {resources: {limits: {memory: 1Gi}}}}
facts: {memory: {runs: [{}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":1}
  stores spec.completions = 0
  Warning: Job "migrate" was skipped, policy run: when-changed (annotation): The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
  Warning: Not compared: what ignore-changes names, what the image's tag stands for, and the data that the Job works on.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: A new token runs a once Job whose outcome is in doubt
create: {run: once, rerun: "2"}
facts: {memory: {runs: [{ended: Unknown}]}}
then: |
  start
---
name: A ticket that has expired does not get a once Job past its success
create: {run: once, ticket: '{"v":1,"record":"r","user":"","edit":"","expires":"2026-01-01T11:59:00Z"}'}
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
name: A skipped Job is not suspended, and stays long enough for Helm to see it
create: {run: once, spec: {suspend: true, ttlSecondsAfterFinished: 0}}
facts: {memory: {runs: [{}]}}
then: |
  skip
  stores metadata.annotations.rejob.dev/skipped = "spec":{"completions":1,"ttlSecondsAfterFinished":0}
  stores spec.completions = 0
  stores spec.suspend = false
  stores spec.ttlSecondsAfterFinished = 5
  Warning: Job "migrate" was skipped, policy run: once (annotation): The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
  Warning: Not compared: its spec and configuration. The Job runs once, however they have changed.
  Warning: To run it anyway, give rejob.dev/rerun a new value in its manifest. If its data was wiped:  rejob forget -n shop migrate
  Warning: A skipped Job has no pod, and so no log. To have it run on every deploy, put rejob.dev/run: always in its manifest or a rule.
---
name: A Job that is built from it gets its own TTL back
create: {skipped: true, spec: {ttlSecondsAfterFinished: 0}}
then: |
  pass
  drops metadata.annotations.rejob.dev/skipped
  stores spec.completions = 1
  stores spec.ttlSecondsAfterFinished = 0
