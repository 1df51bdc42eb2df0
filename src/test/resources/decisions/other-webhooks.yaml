name: a sidecar that nobody owns is no change
live:
  on-change: recreate
  metadata:
    managedFields:
      - fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:restartPolicy": {}, "f:containers": {}}}}}
sent: {pod: {initContainers: [{name: proxy, image: "proxy:1"}]}, spec: {backoffLimit: 3}}
then: |
  unchanged
  stores spec.backoffLimit = 3
---
name: nor is a new image in it, although the client owns another image
live:
  on-change: recreate
  metadata:
    managedFields:
      - fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:restartPolicy": {}, "f:containers": {'k:{"name":"main"}': {".": {}, "f:name": {}, "f:image": {}}}}}}}
  pod: {initContainers: [{name: main, image: "proxy:1"}]}
sent: {pod: {initContainers: [{name: main, image: "proxy:2"}]}, spec: {backoffLimit: 3}}
then: |
  unchanged
  stores spec.backoffLimit = 3
---
name: nor is it told of beside a real change
live:
  on-change: keep
  metadata:
    managedFields:
      - fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:restartPolicy": {}, "f:containers": {}}}}}
  pod: {initContainers: [{name: proxy, image: "proxy:1"}]}
sent: {image: "shop:2", pod: {initContainers: null}}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: ~ container main: image shop:1 -> shop:2
---
name: once the record of owners is damaged, everything counts
live:
  on-change: keep
  metadata: {managedFields: [{fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:containers": {}}}}}}]}
sent: {pod: {initContainers: [{name: proxy, image: "proxy:1"}]}}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: + init container proxy (proxy:1)
---
name: completions count though nobody owns them
live:
  on-change: keep
  metadata:
    managedFields:
      - fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:restartPolicy": {}, "f:containers": {}}}}}
  spec: {completions: 1, parallelism: 1}
sent: {spec: {completions: null}}
facts: {create: over quota}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":["completions"]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: - completions 1
---
name: a manifest that a webhook rewrites into the live Job is no change
live: {on-change: recreate, image: "mirror.example/shop:1"}
sent: {image: "shop:1"}
facts: {onCreate: {image: "mirror.example/shop:1"}}
then: |
  unchanged
---
name: that holds under reject too
live: {image: "mirror.example/shop:1"}
sent: {image: "shop:1"}
facts: {onCreate: {image: "mirror.example/shop:1"}}
then: |
  unchanged
---
name: what the webhook rewrites is left out of a real change
live: {on-change: recreate, image: "mirror.example/shop:1"}
sent: {container: {image: "shop:1", args: [--verbose]}}
facts: {onCreate: {image: "mirror.example/shop:1"}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): + container main: args + --verbose
---
name: and does not spoil an ignored one
live: {on-change: recreate, ignore-changes: "labels:*", image: "mirror.example/shop:1"}
sent: {image: "shop:1", spec: {template: {metadata: {labels: {build: "17"}}}}}
facts: {onCreate: {image: "mirror.example/shop:1"}}
then: |
  ignored
  Warning: Job "migrate" was kept as the changes are ignored, policy recreate (annotation): not applied: + label build=17
---
name: a webhook that came after the Job does not make it look changed
live: {on-change: recreate}
sent: {image: "mirror.example/shop:1", metadata: {labels: {team: payments}}}
facts: {onCreate: {image: "mirror.example/shop:1"}}
then: |
  unchanged
  stores metadata.labels.team = payments
---
name: nor does one that rewrites only updates
live: {on-change: protect}
sent: {image: "mirror.example/shop:1", metadata: {labels: {team: payments}}}
facts: {onUpdate: {image: "mirror.example/shop:1"}}
then: |
  unchanged
  stores metadata.labels.team = payments
---
name: a real change is seen through such a webhook
live: {on-change: recreate}
sent: {image: "mirror.example/shop:2"}
facts: {onUpdate: {image: "mirror.example/shop:1"}}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> mirror.example/shop:2
---
name: where there is no other webhook, a replaced value is a change with no more asked
live: {on-change: keep}
sent: {image: "shop:2"}
facts: {otherWebhooks: false, onCreate: {image: "shop:1"}}
then: |
  kept
  stores metadata.annotations.rejob.dev/diverged = {"v":2,"removed":[]}
  Warning: Job "migrate" was kept, policy keep (annotation): not applied: ~ container main: image shop:1 -> shop:2
---
name: but a deletion never rests on that knowledge
live: {on-change: recreate}
sent: {image: "shop:2"}
facts: {otherWebhooks: false, newWebhook: true, onCreate: {image: "shop:1"}}
then: |
  unchanged
---
name: nor on a change that is ignored, beside a field that the server drops
live: {on-change: recreate, ignore-changes: "labels:id", spec: {template: {metadata: {labels: {id: a}}}}}
sent: {spec: {template: {metadata: {labels: {id: b}}}}, pod: {hostUsers: false}}
facts: {otherWebhooks: false, onCreate: {pod: {hostUsers: null}}}
then: |
  ignored
  Warning: Job "migrate" was kept as the changes are ignored, policy recreate (annotation): not applied: ~ label id a -> b
---
name: a webhook's fresh stamp can be ignored like any other label
live: {on-change: recreate, ignore-changes: "labels:id", image: "mirror.example/shop:1", spec: {template: {metadata: {labels: {id: a}}}}}
sent: {image: "shop:1"}
facts: {onCreate: {image: "mirror.example/shop:1", spec: {template: {metadata: {labels: {id: b}}}}}}
then: |
  ignored
  Warning: Job "migrate" was kept as the changes are ignored, policy recreate (annotation): not applied: ~ label id a -> b
---
name: A value that nobody owns is no change, although it is replaced
live: {on-change: recreate, pod: {priority: 1}, metadata: {managedFields: [{manager: ci, fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:restartPolicy": {}}}}}}]}}
sent: {pod: {priority: 2}}
facts: {create: denied}
then: |
  unchanged
