name: a queueing system schedules and resumes a suspended Job, even a protected one
live: {on-change: protect, spec: {suspend: true}, status: {conditions: null, startTime: null}}
sent: {spec: {suspend: false}, pod: {nodeSelector: {pool: a}}}
facts: {update: ACCEPTED}
then: |
  allowed
  stores spec.suspend = false
  stores spec.template.spec.nodeSelector.pool = a
---
name: an Indexed Job scales, even one that is to be kept
live: {on-change: keep, spec: {completionMode: Indexed, completions: 2, parallelism: 2}}
sent: {spec: {completions: 3, parallelism: 3}}
facts: {update: ACCEPTED}
then: |
  allowed
  stores spec.completions = 3
  stores spec.parallelism = 3
---
name: what the server refuses on a suspended Job follows the policy
live: {on-change: recreate, spec: {suspend: true}, status: {conditions: null, startTime: null}}
sent: {image: "shop:2"}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2
---
name: a change with another fault is left to the server's own error under reject
live: {spec: {suspend: true}, status: {conditions: null}}
sent: {pod: {nodeSelector: {pool: "not valid"}}}
facts: {update: INVALID}
then: |
  allowed
  stores spec.template.spec.nodeSelector.pool = not valid
---
name: but not under protect, where a force option would act on that error
live: {on-change: protect, spec: {suspend: true}, status: {conditions: null}}
sent: {pod: {nodeSelector: {pool: "not valid"}}}
facts: {update: INVALID}
then: |
  refused, 403
  Job "migrate" was not changed. The Job is protected, and this change needs a new one. It is untouched (Suspended, 60m old).
    + nodeSelector pool=not valid
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate --overwrite
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep --overwrite
  If the manifest sets the annotation, change it there too:  rejob.dev/on-change: recreate
  Then deploy again. Policy: protect (annotation).
---
name: if the server cannot be asked, it gets the change itself
live: {on-change: recreate, spec: {suspend: true}, status: {conditions: null}}
sent: {pod: {nodeSelector: {pool: a}}}
facts: {update: DENIED}
then: |
  allowed
  stores spec.template.spec.nodeSelector.pool = a
---
name: a field that the server drops from a legal change is taken out, or the guard would stop at it
live: {on-change: keep, spec: {suspend: true}, status: {conditions: null}}
sent: {pod: {nodeSelector: {pool: a}, hostnameOverride: db}, container: {restartPolicyRules: [{action: Restart}]}}
facts: {update: ACCEPTED, accepted: {pod: {hostnameOverride: null}, container: {restartPolicyRules: null}}}
then: |
  allowed
  stores spec.template.spec.nodeSelector.pool = a
---
name: a field behind a closed feature gate is no change
live: {on-change: recreate}
sent: {pod: {hostnameOverride: db}}
facts: {otherWebhooks: false, onCreate: {pod: {hostnameOverride: null}}}
then: |
  unchanged
---
name: where no create is allowed, a dry-run update shows that
live: {on-change: protect}
sent: {pod: {hostnameOverride: db}}
facts: {create: over quota, update: ACCEPTED, accepted: {pod: {hostnameOverride: null}}}
then: |
  allowed
---
name: it shows it too by failing for another fault alone, which the server then reports
live: {on-change: protect}
sent: {pod: {hostnameOverride: db}, spec: {backoffLimit: -1}}
facts: {create: backoffLimit is negative, update: INVALID}
then: |
  unchanged
  stores spec.backoffLimit = -1
---
name: an addition that the server refuses is a change
live: {on-change: keep}
sent: {pod: {hostname: db}}
facts: {create: over quota}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: + hostname db
