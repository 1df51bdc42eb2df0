name: The same claims are the same target
create: {run: when-changed}
facts: {claims: {data: a}, memory: {runs: [{claims: {data: a}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: A new claim beside them may be where the database has moved
create: {run: when-changed}
facts: {claims: {data: a, more: b}, memory: {runs: [{claims: {data: a}}]}}
brief: true
then: |
  start: The volume claim more is new or has been replaced since its last run.
---
name: A claim that was replaced runs it
create: {run: when-changed}
facts: {claims: {data: c, more: b}, memory: {runs: [{claims: {data: a, more: b}}]}}
brief: true
then: |
  start: The volume claim data is new or has been replaced since its last run.
---
name: So does the loss of the database's while a cache's stays
create: {run: when-changed}
facts: {claims: {cache: b}, memory: {runs: [{claims: {data: a, cache: b}}]}}
brief: true
then: |
  start: A volume claim that its namespace had at its last run is gone.
---
name: And the loss of all
create: {run: when-changed}
facts: {memory: {runs: [{claims: {data: a}}]}}
brief: true
then: |
  start: A volume claim that its namespace had at its last run is gone.
---
name: Claims that cannot be listed are no proof
create: {run: when-changed}
facts: {claims: null, memory: {runs: [{}]}}
brief: true
then: |
  start: Rejob may not list the volume claims of its namespace.
---
name: A run without evidence costs one more, also where there is nothing to see
create: {run: when-changed}
facts: {memory: {runs: [{claims: null}]}}
brief: true
then: |
  start: Rejob does not know what its last run worked on.
---
name: So does one whose evidence was read late
create: {run: when-changed}
facts: {memory: {runs: [{evidence: late}]}}
brief: true
then: |
  start: Rejob does not know what its last run worked on.
---
name: And one of an earlier release
create: {run: when-changed}
facts: {claims: {data: a}, memory: {runs: [{evidence: of an earlier release, claims: {data: a}}]}}
brief: true
then: |
  start: Rejob does not know what its last run worked on.
---
name: Claims that ignore-changes names may come and go
create: {run: when-changed, ignore-changes: "claim/ci-*"}
facts: {claims: {data: a, ci-2: c}, memory: {runs: [{ignored: claim/ci-*, claims: {data: a, ci-1: b}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: To start ignoring one costs no run
create: {run: when-changed, ignore-changes: "claim/ci-*"}
facts: {claims: {data: a, ci-1: b, ci-2: c}, memory: {runs: [{claims: {data: a, ci-1: b}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: To stop ignoring one does
create: {run: when-changed}
facts: {claims: {data: a}, memory: {runs: [{ignored: claim/data, claims: {data: a}}]}}
brief: true
then: |
  start: The volume claim data is new or has been replaced since its last run.
---
name: A Service that it does not address may be added
create: {run: when-changed}
facts: {services: {web: a, more: b}, memory: {runs: [{services: {web: a}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: But none may be gone, or created anew
create: {run: when-changed}
facts: {services: {web: b}, memory: {runs: [{services: {web: a}}]}}
brief: true
then: |
  start: A Service that its namespace had at its last run is gone or has been replaced.
---
name: Unless ignore-changes names it
create: {run: when-changed, ignore-changes: "service/web"}
facts: {memory: {runs: [{ignored: service/web, services: {web: a}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: An alias that is pointed elsewhere runs it
create: {run: when-changed}
facts: {services: {db: {spec: two}}, memory: {runs: [{services: {db: {spec: one}}}]}}
brief: true
then: |
  start: The Service db, which it addresses, has changed since its last run.
---
name: So does a pooler with a new database
create: {run: when-changed}
facts: {services: {db: {template: two}}, memory: {runs: [{services: {db: {template: one}}}]}}
brief: true
then: |
  start: The pod template behind the Service db has changed since its last run.
---
name: Also one that takes it from a ConfigMap, without a new pod
create: {run: when-changed}
facts: {services: {db: {config: two}}, memory: {runs: [{services: {db: {config: one}}}]}}
brief: true
then: |
  start: A ConfigMap or Secret that the pods behind the Service db read has changed since its last run.
---
name: And a database that has moved between two claims that both stay
create: {run: when-changed}
facts: {claims: {a: a, b: b}, services: {db: {claims: [b]}}, memory: {runs: [{claims: {a: a, b: b}, services: {db: {claims: [a]}}}]}}
brief: true
then: |
  start: The volume claims behind the Service db have changed since its last run.
---
name: And a database without a volume whose pod was replaced
create: {run: when-changed}
facts: {services: {db: {pods: {p: b}}}, memory: {runs: [{services: {db: {pods: {p: a}}}}]}}
brief: true
then: |
  start: A pod behind the Service db, which keeps nothing on a claim, has been replaced or restarted since its last run.
---
name: Or is being deleted
create: {run: when-changed}
facts: {services: {db: {ending: {p: a}}}, memory: {runs: [{services: {db: {pods: {p: a}}}}]}}
brief: true
then: |
  start: A pod behind the Service db, which keeps nothing on a claim, has been replaced or restarted since its last run.
---
name: Or was being replaced when the run ended
create: {run: when-changed}
facts: {services: {db: {pods: {new: b}}}, memory: {runs: [{services: {db: {pods: {new: b}, ending: {old: a}}}}]}}
brief: true
then: |
  start: A pod behind the Service db, which keeps nothing on a claim, has been replaced or restarted since its last run.
---
name: More pods behind it do not
create: {run: when-changed}
facts: {services: {db: {pods: {p: a, q: b}}}, memory: {runs: [{services: {db: {pods: {p: a}}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: An addressed Service that was created anew runs it
create: {run: when-changed}
facts: {services: {db: {uid: b}}, memory: {runs: [{services: {db: {uid: a}}}]}}
brief: true
then: |
  start: The Service db, which it addresses, has been replaced since its last run.
---
name: So does one that is gone
create: {run: when-changed}
facts: {memory: {runs: [{services: {db: {}}}]}}
brief: true
then: |
  start: The Service db, which its last run addressed, is gone.
---
name: And one that has come since
create: {run: when-changed}
facts: {services: {db: {}}, memory: {runs: [{}]}}
brief: true
then: |
  start: It addresses the Service db, which its last run did not have.
---
name: ignore-changes takes an addressed Service out
create: {run: when-changed, ignore-changes: "service/db"}
facts: {services: {db: {template: two}}, memory: {runs: [{services: {db: {template: one}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: An alias that moved while the run went on is no proof
create: {run: when-changed}
facts: {services: {db: {spec: two}}, memory: {runs: [{atStart: {services: {db: {spec: one}}}, services: {db: {spec: two}}}]}}
brief: true
then: |
  start: A volume claim or a Service that it addresses changed while its last run went on.
---
name: Nor is a claim that was replaced meanwhile
create: {run: when-changed}
facts: {claims: {data: b}, memory: {runs: [{atStart: {claims: {data: a}}, claims: {data: b}}]}}
brief: true
then: |
  start: A volume claim or a Service that it addresses changed while its last run went on.
---
name: What was only added meanwhile belongs to the run
create: {run: when-changed}
facts: {claims: {data: a}, services: {db: {}}, memory: {runs: [{atStart: {}, claims: {data: a}, services: {db: {}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: A Secret that it may have made must still be there
create: {run: when-changed}
facts: {secrets: {other: b}, memory: {runs: [{secrets: {made: a}}]}}
brief: true
then: |
  start: It may create Secrets, and one that was there after its last run may be gone.
---
name: A newer one changes nothing
create: {run: when-changed}
facts: {secrets: {made: a, other: b}, memory: {runs: [{secrets: {made: a}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: on-revert keep needs the same target too
create: {run: when-changed, on-revert: keep}
facts: {services: {db: {spec: two}}, memory: {runs: [{services: {db: {spec: one}}}, {job: {image: "shop:2"}, services: {db: {spec: one}}}]}}
brief: true
then: |
  start: The Service db, which it addresses, has changed since its last run.
