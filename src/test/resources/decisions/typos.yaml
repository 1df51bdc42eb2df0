name: a mistyped mode is named with the nearest valid one, and deletes nothing
live: {on-change: recraete}
sent: {image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. Annotation rejob.dev/on-change: "recraete" is not valid; did you mean "recreate"? It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Correct the setting, then deploy again. Policy: protect (annotation).
---
name: a value that resembles none gets the list
sent: {on-change: always, image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. Annotation rejob.dev/on-change: "always" is not valid; use one of reject, protect, recreate, keep. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Correct the setting, then deploy again. Policy: protect (annotation).
---
name: a typo in another setting stops recreate too
live: {on-change: recreate, when-running: wiat}
sent: {image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. Annotation rejob.dev/when-running: "wiat" is not valid; did you mean "wait"? It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Correct the setting, then deploy again. Policy: protect (annotation).
---
name: so does a mistyped key, where a rule would recreate
policy: {defaults: {onChange: recreate}}
live: {onchange: keep}
sent: {image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. Annotation "rejob.dev/onchange" is not known; did you mean "rejob.dev/on-change"? It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Correct the setting, then deploy again. Policy: protect (annotation).
---
name: a mistyped namespace label
sent: {image: "shop:2"}
facts: {namespace: {labels: {rejob.dev/on-change: recraete}}}
then: |
  refused, 403
  Job "migrate" was not changed. Namespace label rejob.dev/on-change: "recraete" is not valid; did you mean "recreate"? It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Correct the setting, then deploy again. Policy: protect (namespace label).
---
name: a typo does not hold up an update that Kubernetes accepts
live: {on-change: recraete}
sent: {spec: {backoffLimit: 3}}
then: |
  allowed
  stores spec.backoffLimit = 3
---
name: a key with the wrong prefix has no effect, and draws a warning
live: {metadata: {annotations: {rejob.io/on-change: recreate}}}
sent: {image: "shop:2"}
then: |
  rejected, 422 at spec.template
  field is immutable. The Job (Complete, 30m ago) is untouched.
    ~ container main: image shop:1 -> shop:2
  To run it again on change:  kubectl -n shop annotate job migrate rejob.dev/on-change=recreate
  To keep the Job as it is:   kubectl -n shop annotate job migrate rejob.dev/on-change=keep
  Or in the Job's manifest:   rejob.dev/on-change: recreate
  Then deploy again. Policy: reject (default).
  Warning: Annotation "rejob.io/on-change" is not known; did you mean "rejob.dev/on-change"?
---
name: the warning also comes with a success
live: {on-change: recreate, metadata: {annotations: {rejob.io/when-running: reject}}}
sent: {image: "shop:2"}
then: |
  recreated
  stores metadata.annotations.rejob.dev/pass = nonce
  Warning: Job "migrate" was replaced, policy recreate (annotation): ~ container main: image shop:1 -> shop:2
  Warning: Annotation "rejob.io/when-running" is not known; did you mean "rejob.dev/when-running"?
---
name: and with a refusal
live: {on-change: recreate, guard-delete: "true", metadata: {annotations: {rejob.io/when-running: reject}}}
sent: {image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. The Job is guarded against deletion, so it cannot be replaced. It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  To lift the guard:  kubectl -n shop annotate job migrate rejob.dev/guard-delete-
  Then deploy again. Policy: recreate (annotation).
  Warning: Annotation "rejob.io/when-running" is not known; did you mean "rejob.dev/when-running"?
---
name: a wrong prefix that hides keep is a refusal
policy: {defaults: {onChange: recreate}}
live: {metadata: {annotations: {rejob.io/on-change: keep}}}
sent: {image: "shop:2"}
then: |
  refused, 403
  Job "migrate" was not changed. Annotation "rejob.io/on-change" is not known; did you mean "rejob.dev/on-change"? It is untouched (Complete, 30m ago).
    ~ container main: image shop:1 -> shop:2
  Correct the setting, then deploy again. Policy: protect (annotation).
