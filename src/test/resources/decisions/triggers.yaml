name: rerun runs a Job that a create would skip
trigger: RERUN
create: {run: when-changed}
facts: {memory: {runs: [{}]}}
then: |
  start: A command asks for it.
---
name: It waits while another Job runs under the key
trigger: RERUN
create: {run: when-changed}
facts: {memory: {runs: [{stored: true}, {ended: Running, stored: true, job: {metadata: {name: migrate-2}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running}}]}]}}
then: |
  hold: An earlier run, of Job "migrate-2", is still running (pod p).
---
name: Even with --force
trigger: FORCED
create: {run: when-changed}
facts: {memory: {runs: [{stored: true}, {ended: Running, stored: true, job: {metadata: {name: migrate-2}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running}}]}]}}
then: |
  hold: An earlier run, of Job "migrate-2", is still running (pod p).
---
name: So does a change of configuration
trigger: CONFIG_CHANGE
create: {run: when-changed}
facts: {memory: {runs: [{stored: true}, {ended: Running, stored: true, job: {metadata: {name: migrate-2}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running}}]}]}}
then: |
  hold: An earlier run, of Job "migrate-2", is still running (pod p).
---
name: The dry run of a command's create is refused then, so that the command deletes nothing
dryRun: true
create: {run: when-changed, ticket: '{"v":1,"record":"r","user":"","edit":"","expires":"2026-01-01T12:00:20Z"}'}
facts: {memory: {runs: [{stored: true}, {ended: Running, stored: true, job: {metadata: {name: migrate-2}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running}}]}]}}
then: |
  deny, 403
  Job "migrate" was not created. An earlier run, of Job "migrate-2", is still running (pod p).
  Deploy again once it has ended, or delete it and its pods. Policy: run: when-changed (annotation).
---
name: rerun does not go against keep
trigger: RERUN
create: {on-change: keep}
then: |
  deny: It is meant to run once: its policy is keep (annotation).
---
name: To finish a swap does not go against it
trigger: RESTORE
create: {on-change: keep}
then: |
  start: A command asks for it.
---
name: restore does not repeat a once Job that has succeeded
trigger: RESTORE
create: {run: once}
facts: {memory: {runs: [{}]}}
then: |
  deny: It is meant to run once, and has: its policy is run: once (annotation).
---
name: Nor one that may have
trigger: RESTORE
create: {run: once}
facts: {memory: {runs: [{ended: Unknown}]}}
then: |
  deny: It is to run once, and may have run already. Rejob could not see how its run of 24h ago ended.
---
name: With --force it does
trigger: FORCED
create: {run: once}
facts: {memory: {runs: [{}]}}
then: |
  start: A command asks for it.
---
name: rerun needs none for one that has only failed
trigger: RERUN
create: {run: once}
facts: {memory: {runs: [{ended: Failed}]}}
then: |
  start: No run under its key has succeeded.
---
name: A change of configuration is declined for good if any run of a once Job has succeeded
trigger: CONFIG_CHANGE
create: {run: once}
facts: {memory: {runs: [{}, {ended: Failed}]}}
then: |
  deny: It is meant to run once, and has: its policy is run: once (annotation).
---
name: It never starts a hook
trigger: CONFIG_CHANGE
create: {run: when-changed, metadata: {annotations: {helm.sh/hook: "pre-upgrade"}}}
facts: {memory: {runs: [{}]}}
then: |
  deny: It is a hook, which only its own deploy starts.
---
name: Nor a Job that is not to be replaced
trigger: CONFIG_CHANGE
create: {}
then: |
  deny: Its policy is reject (default).
