name: A create waits for the earlier run under its key
create: {run: when-changed}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  hold, 429 for 12s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", is still running (pod p): container main is at work.
  Deploy again once it has ended, or delete it and its pods. To have it stopped for a change, put rejob.dev/when-running: interrupt in the manifest. Policy: run: when-changed (annotation).
---
name: And for the pods of a Job that is gone
create: {run: when-changed}
facts: {memory: {runs: [{ended: Stopped, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  hold, 429 for 12s
  Job "migrate" was not created. An earlier run, of Job "migrate", is still running (pod p): container main is at work.
  That Job is gone. Deploy again once its pods have ended, or delete them. Policy: run: when-changed (annotation).
---
name: And for a Job that has no pod yet
create: {run: once}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}}]}}
then: |
  hold and linger, 429 for 12s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", has not finished.
  Deploy again once it has ended, or delete it and its pods. To have it stopped for a change, put rejob.dev/when-running: interrupt in the manifest. Policy: run: once (annotation).
---
name: And for a create that was admitted a moment ago, although it is itself unchanged
create: {run: when-changed}
facts: {memory: {runs: [{}], admitted: [migrate-2]}}
then: |
  hold and linger, 429 for 4s
  Job "migrate" was not created. Another Job under its run key is being created.
  Deploy again. Policy: run: when-changed (annotation).
---
name: But not for one of its own name, which may have failed
create: {run: when-changed}
facts: {memory: {admitted: [migrate]}}
then: |
  start
---
name: A dry run never waits, but says that the create would
create: {run: when-changed}
dryRun: true
facts: {memory: {admitted: [migrate-2]}}
then: |
  hold and linger
  Warning: Job "migrate" would wait. Another Job under its run key is being created.
---
name: when-running reject refuses
create: {run: when-changed, when-running: reject}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  deny, 403
  Job "migrate" was not created. An earlier run, of Job "migrate-1", is still running (pod p): container main is at work.
  Deploy again once it has ended, or delete it and its pods. To have it stopped for a change, put rejob.dev/when-running: interrupt in the manifest. Policy: run: when-changed (annotation).
---
name: interrupt stops the earlier run for a change
create: {run: when-changed, when-running: interrupt, image: "shop:2"}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  hold and linger after suspending [shop/migrate-1], 429 for 12s
  Job "migrate" was not created. An earlier run was told to stop, and its pods have not yet.
  Deploy again. Unless you do, that Job is resumed. Policy: run: when-changed (annotation).
---
name: But not for the same inputs
create: {run: when-changed, when-running: interrupt}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  hold, 429 for 12s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", is still running (pod p): container main is at work.
  Deploy again once it has ended, or delete it and its pods. Policy: run: when-changed (annotation).
---
name: A run that cannot start is stopped for its fix
create: {run: when-changed, image: "shop:2"}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]}}]}]}}
then: |
  hold and linger after suspending [shop/migrate-1], 429 for 12s
  Job "migrate" was not created. An earlier run was told to stop, and its pods have not yet.
  Deploy again. Unless you do, that Job is resumed. Policy: run: when-changed (annotation).
---
name: Only by someone who may delete it
create: {run: when-changed, image: "shop:2"}
facts: {mayDelete: false, memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]}}]}]}}
then: |
  hold and linger, 429 for 12s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", has a pod that may yet start (p).
  Deploy again once it has ended, or delete it and its pods. To have it stopped for a change, put rejob.dev/when-running: interrupt in the manifest. Policy: run: when-changed (annotation).
---
name: A suspended Job may be resumed, so once waits for it
create: {run: once}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, spec: {suspend: true}, status: {conditions: null}}}]}}
then: |
  hold and linger, 429 for 12s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", has not finished.
  Deploy again once it has ended, or delete it and its pods. To have it stopped for a change, put rejob.dev/when-running: interrupt in the manifest. Policy: run: once (annotation).
---
name: A rule sets how long a create waits
policy: {rules: [{waitLimit: 30m}]}
create: {run: when-changed}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  hold, 429 for 180s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", is still running (pod p): container main is at work.
  Deploy again once it has ended, or delete it and its pods. To have it stopped for a change, put rejob.dev/when-running: interrupt in the manifest. Policy: run: when-changed (annotation).
---
name: A long wait limit does not delay the retry after a pod that is being stopped
policy: {rules: [{waitLimit: 30m}]}
create: {run: when-changed}
facts: {memory: {runs: [{ended: Stopped, pods: [{metadata: {name: p, deletionTimestamp: "2025-01-01T12:00:00Z"}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  hold and linger, 429 for 12s
  Job "migrate" was not created. An earlier run, of Job "migrate", is still running (pod p): container main is at work.
  That Job is gone. Deploy again once its pods have ended, or delete them. Policy: run: when-changed (annotation).
---
name: Nor after suspending a Job
policy: {rules: [{waitLimit: 30m}]}
create: {run: when-changed, when-running: interrupt, image: "shop:2"}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  hold and linger after suspending [shop/migrate-1], 429 for 12s
  Job "migrate" was not created. An earlier run was told to stop, and its pods have not yet.
  Deploy again. Unless you do, that Job is resumed. Policy: run: when-changed (annotation).
---
name: Nor while that Job's pod stops
policy: {rules: [{waitLimit: 30m}]}
create: {run: when-changed, image: "shop:2"}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, interrupted: '{"v":1}', spec: {suspend: true}, status: {conditions: null}}, pods: [{metadata: {name: p, deletionTimestamp: "2025-01-01T12:00:00Z"}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  hold and linger, 429 for 12s
  Job "migrate" was not created. An earlier run was told to stop, and its pods have not yet.
  Deploy again. Unless you do, that Job is resumed. Policy: run: when-changed (annotation).
---
name: Nor while the pod of a deleted Job stops
policy: {rules: [{waitLimit: 30m}]}
create: {run: when-changed}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1, deletionTimestamp: "2025-01-01T12:00:00Z"}, status: {conditions: null}}, pods: [{metadata: {name: p, deletionTimestamp: "2025-01-01T12:00:00Z"}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  hold and linger, 429 for 12s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", is still running (pod p): container main is at work.
  Deploy again once it has ended, or delete it and its pods. To have it stopped for a change, put rejob.dev/when-running: interrupt in the manifest. Policy: run: when-changed (annotation).
---
name: It does hold for a Job that has no pod yet
policy: {rules: [{waitLimit: 30m}]}
create: {run: when-changed}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}}]}}
then: |
  hold and linger, 429 for 180s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", has not finished.
  Deploy again once it has ended, or delete it and its pods. To have it stopped for a change, put rejob.dev/when-running: interrupt in the manifest. Policy: run: when-changed (annotation).
---
name: And for a pod that its Job left running
policy: {rules: [{waitLimit: 30m}]}
create: {run: when-changed}
facts: {memory: {runs: [{ended: Stopped, job: {metadata: {name: migrate-1}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  hold, 429 for 180s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", is still running (pod p): container main is at work.
  That Job is gone. Deploy again once its pods have ended, or delete them. Policy: run: when-changed (annotation).
---
name: Once the pods of the suspended Job have stopped, the create runs and says what it stopped
create: {run: when-changed, image: "shop:2"}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, interrupted: '{"v":1}', spec: {suspend: true}, status: {conditions: null}}}]}}
then: |
  start
  Warning: Job "migrate" runs: Its last run has not ended.
  Warning: Job "migrate-1" was suspended for this one, which stopped its run.
---
name: Under when-changed, a Job that its user suspended holds nothing up
create: {run: when-changed, image: "shop:2"}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, spec: {suspend: true}, status: {conditions: null}}}]}}
then: |
  start
  Warning: Job "migrate" runs: Its last run has not ended.
---
name: Nor does a Job that has failed
create: {run: when-changed, image: "shop:2"}
facts: {memory: {runs: [{ended: Failed, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: [{type: Failed, status: "True"}]}}}]}}
then: |
  start
  Warning: Job "migrate" runs: Its last run failed.
---
name: A pod that only waits for a node is not stopped for a change
create: {run: when-changed, image: "shop:2"}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1}, status: {conditions: null}}, pods: [{metadata: {name: p}}]}]}}
then: |
  hold and linger, 429 for 12s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", has a pod that may yet start (p).
  Deploy again once it has ended, or delete it and its pods. To have it stopped for a change, put rejob.dev/when-running: interrupt in the manifest. Policy: run: when-changed (annotation).
---
name: A Job that is being deleted is not suspended as well
create: {run: when-changed, image: "shop:2"}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-1, deletionTimestamp: "2025-01-01T12:00:00Z"}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]}}]}]}}
then: |
  hold and linger, 429 for 12s
  Job "migrate" was not created. An earlier run, of Job "migrate-1", has a pod that may yet start (p).
  Deploy again once it has ended, or delete it and its pods. To have it stopped for a change, put rejob.dev/when-running: interrupt in the manifest. Policy: run: when-changed (annotation).
---
name: A dry run does not wait for the Job whose name it takes, even under when-running reject
create: {run: when-changed, when-running: reject}
dryRun: true
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}]}]}}
then: |
  start
  Warning: Job "migrate" would run: Its last run has not ended.
---
name: Nothing is stopped for a Job that is invalid or over quota
create: {run: when-changed, when-running: interrupt, image: "shop:2"}
facts: {refusalAhead: exceeded quota, memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-2}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running}}]}]}}
brief: true
then: |
  deny: The new Job would not be accepted: exceeded quota.
---
name: A pod that its Job left behind, and that never started, is deleted for the fix
create: {run: when-changed, image: "shop:2"}
facts: {memory: {runs: [{ended: Deleting, pods: [{metadata: {name: p}}]}]}}
brief: true
then: |
  hold and linger after deleting pod [p]: An earlier run, of Job "migrate", has a pod that may yet start (p).
---
name: But not for someone who may not delete it
create: {run: when-changed, image: "shop:2"}
facts: {mayDelete: false, memory: {runs: [{ended: Deleting, pods: [{metadata: {name: p}}]}]}}
brief: true
then: |
  hold and linger: An earlier run, of Job "migrate", has a pod that may yet start (p).
