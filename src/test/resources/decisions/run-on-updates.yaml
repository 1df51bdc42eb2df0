name: when-changed replaces a changed Job
live: {run: when-changed}
sent: {image: "shop:2"}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy run: when-changed (annotation): ~ container main: image shop:1 -> shop:2
---
name: An on-change at the same level decides
live: {run: when-changed, on-change: reject}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate --overwrite
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep --overwrite
  If the manifest sets the annotation, change it there too:  rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (annotation).
---
name: One at a lower level does not
live: {run: when-changed}
sent: {image: "shop:2"}
policy: {rules: [{onChange: reject}]}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy run: when-changed (annotation): ~ container main: image shop:1 -> shop:2
---
name: once keeps a Job that has succeeded, even under recreate
live: {run: once, on-change: recreate}
sent: {image: "shop:2"}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy run: once (annotation): not applied: ~ container main: image shop:1 -> shop:2
---
name: once replaces one that has failed
live: {run: once, status: {conditions: [{type: Failed, status: "True"}]}}
sent: {image: "shop:2"}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy run: once (annotation): ~ container main: image shop:1 -> shop:2
---
name: A success that comes while the update is decided gets another pass
live: {run: once, status: {conditions: null}}
sent: {image: "shop:2"}
facts: {stored: {status: {conditions: [{type: Complete, status: "True"}]}}}
then: |
  retried
  stores metadata.annotations.rejob.dev/pass = nonce
---
name: One update cannot lift once and rerun the Job
live: {run: once}
sent: {run: when-changed, image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. One update cannot both lift run: once (annotation) and run the Job again. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Change that setting, or the run key, in a deploy of its own. Then deploy again. Policy: run: when-changed (annotation).
---
name: Nor by moving it to another key
live: {run: once, skipped: true}
sent: {run-key: other, rerun: "1"}
facts: {memory: {runs: [{}]}}
then: |
  refused, 403
  Job "migrate" was not changed. One update cannot both lift run: once (annotation) and run the Job again. It is untouched (Complete, 30m ago).
  Change that setting, or the run key, in a deploy of its own. Then deploy again. Policy: run: once (annotation).
---
name: A success that was forgotten does not count
live: {run: once, stamp: '{"v":1,"key":"migrate","memory":"forgotten"}'}
sent: {image: "shop:2"}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy run: once (annotation): ~ container main: image shop:1 -> shop:2
---
name: A manifest that spells out completions is no change to a skipped Job
live: {run: when-changed, skipped: true, spec: {completions: 3, maxFailedIndexes: 1}}
sent: {spec: {completions: 3, maxFailedIndexes: 1}}
then: |
  unchanged
---
name: Nor while the controller is down
live: {skipped: true, spec: {completions: 3}}
sent: {spec: {completions: 3}}
fallback: UNREACHABLE
then: |
  unavailable
---
name: The mark cannot be taken off
live: {skipped: true}
sent: {metadata: {annotations: null}}
then: |
  unchanged
---
name: A resize that Kubernetes would accept runs a skipped Job
live: {run: when-changed, skipped: true, spec: {completionMode: Indexed, completions: 3, parallelism: 3}}
sent: {spec: {completions: 4, parallelism: 4}}
facts: {update: ACCEPTED}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy run: when-changed (annotation): ~ completions 3 -> 4
---
name: A rollback past a failed Job gives a skipped one
live: {on-change: recreate, on-revert: keep, status: {conditions: [{type: Failed, status: "True"}]}}
sent: {image: "shop:0"}
facts: {memory: {runs: [{job: {image: "shop:0"}}]}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced with an earlier template that does not run again, policy recreate (annotation): ~ container main: image shop:1 -> shop:0
---
name: Unless the earlier Job had not succeeded either
live: {on-change: recreate, on-revert: keep, status: {conditions: [{type: Failed, status: "True"}]}}
sent: {image: "shop:0"}
facts: {memory: {runs: [{job: {image: "shop:0"}, ended: Failed}]}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced with an earlier template that runs again, policy recreate (annotation): ~ container main: image shop:1 -> shop:0
---
name: The next try at the template that failed runs
live: {on-change: recreate, on-revert: keep, skipped: true}
sent: {image: "shop:0"}
facts: {memory: {runs: [{job: {image: "shop:0"}, ended: Failed}]}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:0
---
name: A rule lets an owned Job be replaced
live: {metadata: {ownerReferences: [{kind: Operator, name: o, controller: true}]}}
sent: {image: "shop:2"}
policy: {rules: [{name: operator, onChange: recreate, replaceOwned: true}]}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (rule "operator"): ~ container main: image shop:1 -> shop:2
---
name: No annotation does
live: {on-change: recreate, replace-owned: "true", metadata: {ownerReferences: [{kind: Operator, name: o, controller: true}]}}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  The Job is controlled by Operator o, so Rejob does not replace it. Make the change in its owner, or have a policy rule say replaceOwned: true. Policy: recreate (annotation).
---
name: registry ignores the same image from a mirror
live: {ignore-changes: registry}
sent: {image: "mirror.example/library/shop:1"}
then: |
  ignored
  Warning: Job "migrate" was kept as the changes are ignored, policy reject (default): not applied: ~ container main: image shop:1 -> mirror.example/library/shop:1
---
name: But not another tag
live: {ignore-changes: registry}
sent: {image: "mirror.example/shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> mirror.example/shop:2
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: Nor the mirror that would let a stuck pod start
live: {on-change: recreate, ignore-changes: registry, status: {conditions: null}}
sent: {image: "mirror.example/shop:1"}
facts: {pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]}}]}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> mirror.example/shop:1
---
name: resources ignores a limit
live: {ignore-changes: resources}
sent: {container: {resources: {limits: {memory: 1Gi}}}}
then: |
  ignored
  Warning: Job "migrate" was kept as the changes are ignored, policy reject (default): not applied: + container main: resources.limits.memory=1Gi
---
name: But not for a Job that failed
live: {on-change: recreate, ignore-changes: resources, status: {conditions: [{type: Failed, status: "True"}]}}
sent: {container: {resources: {limits: {memory: 1Gi}}}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): + container main: resources.limits.memory=1Gi
---
name: A rejection names the label to ignore
sent: {spec: {template: {metadata: {labels: {deploy-id: 5f2c}}}}}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    + label deploy-id=5f2c
  Only labels differ.
  To ignore such changes:     kubectl -n shop annotate job migrate rejob.dev/ignore-changes=labels:deploy-id
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: For a Job with a TTL it names run, in the manifest
live: {spec: {ttlSecondsAfterFinished: 86400}}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  Its TTL makes any later deploy run it again. To run it only on change, put in its manifest:  rejob.dev/run: when-changed
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep it until its TTL:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
---
name: So does the warning for a kept one
live: {on-change: keep, spec: {ttlSecondsAfterFinished: 86400}}
sent: {image: "shop:2"}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: ~ container main: image shop:1 -> shop:2
  Warning: ttlSecondsAfterFinished deletes this Job once it has finished, and the next deploy then runs it again, although its policy is keep. Remove the TTL, or put rejob.dev/run: once in its manifest or a rule.
---
name: A forged mark does not turn a Job that has run into a skipped one
live: {on-change: recreate, metadata: {annotations: {rejob.dev/skipped: '{"v":1,"spec":{"completions":2}}'}}, spec: {completions: 2}}
sent: {spec: {completions: 0}}
then: |
  allowed
  drops metadata.annotations.rejob.dev/skipped
---
name: A mutable field of a Job that has run changes beside an ignored one
live: {ignore-changes: resources, spec: {completions: 2, maxFailedIndexes: 1}}
sent: {spec: {maxFailedIndexes: 2}, container: {resources: {limits: {cpu: "1"}}}}
then: |
  ignored
  stores spec.maxFailedIndexes = 2
  Warning: Job "migrate" was kept as the changes are ignored, policy reject (default): not applied: + container main: resources.limits.cpu=1
---
name: An update waits while another Job runs under the key
live: {run: when-changed}
sent: {image: "shop:2"}
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-2}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running}}]}]}}
then: |
  waiting, 429 for 12s
  Job "migrate" was not changed. An earlier run, of Job "migrate-2", is still running (pod p). It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Deploy again once it has ended, or delete it and its pods. Policy: run: when-changed (annotation).
---
name: And its dry run says so
live: {run: when-changed}
sent: {image: "shop:2"}
dryRun: true
facts: {memory: {runs: [{ended: Running, stored: true, job: {metadata: {name: migrate-2}, status: {conditions: null}}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running}}]}]}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/would-recreate = ~ container main: image shop:1 -> shop:2
  Warning: Job "migrate" would be replaced once another run under its key has ended, policy run: when-changed (annotation): ~ container main: image shop:1 -> shop:2
---
name: The fix for a once Job whose token rerun failed replaces it
live: {run: once, rerun: "2", status: {conditions: [{type: Failed, status: "True"}]}}
sent: {image: "shop:2"}
facts: {memory: {runs: [{}]}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy run: once (annotation): ~ container main: image shop:1 -> shop:2
