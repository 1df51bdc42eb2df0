name: A blanket once covers a Job of any name
create: {metadata: {name: worker}}
facts: {labels: {rejob.dev/run: once}, memory: {runs: [{}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: A replaced volume is doubt, and the refusal gives both ways out
create: {run: once}
facts: {claims: {data: b}, memory: {runs: [{claims: {data: a}}]}}
then: |
  deny, 403
  Job "migrate" was not created. It is to run once, and may have run already. A volume claim that its namespace had at its last run is gone or has been replaced.
  To have it run:  rejob forget -n shop migrate
  If its work is done:  rejob remember -n shop migrate
  Then deploy again. Policy: run: once (annotation).
---
name: So is the loss of all volumes
create: {run: once}
facts: {memory: {runs: [{claims: {data: a}}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. A volume claim that its namespace had at its last run is gone or has been replaced.
---
name: So is a fresh install without volumes
create: {run: once}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {1: pending-install again}}}
brief: true
then: |
  deny: It is to run once, and may have run already. Helm installs the release afresh, and no volume claim has survived to show that the data is the same.
---
name: To try that install again as an upgrade does not get past it
create: {run: once}
facts: {memory: {runs: [{revision: 1}]}, helm: {shop: {1: failed again, 2: pending-upgrade again}}}
brief: true
then: |
  deny: It is to run once, and may have run already. Helm installs the release afresh, and no volume claim has survived to show that the data is the same.
---
name: Not even if Rejob never saw a revision
create: {run: once}
facts: {memory: {runs: [{}]}, helm: {shop: {1: failed again, 2: pending-upgrade again}}}
brief: true
then: |
  deny: It is to run once, and may have run already. Helm installs the release afresh, and no volume claim has survived to show that the data is the same.
---
name: A volume that has survived shows that the data is the same
create: {run: once}
facts: {claims: {data: a}, memory: {runs: [{revision: 2, claims: {data: a}}]}, helm: {shop: {1: pending-install again}}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: A second event of the install in which it ran is skipped
create: {run: once}
facts: {memory: {runs: [{revision: 1}]}, helm: {shop: {1: pending-install}}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: So is an upgrade many revisions later
create: {run: once}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {30: deployed, 31: pending-upgrade}}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: A run that was recorded without evidence costs it nothing
create: {run: once}
facts: {claims: {data: a}, memory: {runs: [{claims: null}]}, helm: {shop: {1: pending-install again}}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: Nor do claims that cannot be listed
create: {run: once}
facts: {claims: null, memory: {runs: [{claims: {data: a}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: rejob remember answers the doubt
create: {run: once}
facts: {memory: {runs: [{ended: Unknown}], vouched: {}}, helm: {shop: {1: pending-install again}}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2026-01-01T12:00:00Z, 0s ago.
---
name: The token that an adopted Job has had all along does not run it
create: {run: once, rerun: hash}
facts: {memory: {vouched: {}}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2026-01-01T12:00:00Z, 0s ago.
---
name: It does not vouch for volumes that are replaced later
create: {run: once}
facts: {claims: {data: b}, memory: {vouched: {data: a}}}
brief: true
then: |
  deny: It is to run once, and may have run already. The volume claim data has been replaced since its last run.
---
name: A rerun of unknown outcome is doubt, despite the success before it
create: {run: once, rerun: "2"}
facts: {memory: {runs: [{}, {job: {rerun: "2"}, ended: Unknown}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. Rejob could not see how its run of 24h ago ended.
---
name: The mere trace of a Job with a like name is not
create: {run: once}
facts: {memory: {runs: [{}, {ended: Unknown, admitted: false}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-30T12:00:00Z, 2d ago.
---
name: The fix for a rerun that failed runs with the same token
create: {run: once, rerun: "2", image: "shop:2"}
facts: {memory: {runs: [{}, {job: {rerun: "2"}, ended: Failed}]}}
brief: true
then: |
  start: The run that its rejob.dev/rerun token asked for has not succeeded.
---
name: A token is not spent by a Job that never started
create: {run: once, rerun: "2"}
facts: {memory: {runs: [{}, {job: {rerun: "2"}, ended: Stopped}]}}
brief: true
then: |
  start: The run that its rejob.dev/rerun token asked for has not succeeded.
---
name: A Job with the token of a rerun that is under way waits to see how it ends
create: {run: once, rerun: "2"}
facts: {memory: {runs: [{}, {ended: Running, stored: true, job: {metadata: {name: migrate-2}, status: {conditions: null}, rerun: "2"}, pods: [{metadata: {name: p}, spec: {nodeName: n}, status: {phase: Running}}]}]}}
brief: true
then: |
  hold: An earlier run, of Job "migrate-2", is still running (pod p).
---
name: A rollback from the failed rerun is skipped
create: {run: once, rerun: "1"}
facts: {memory: {runs: [{job: {rerun: "1"}}, {job: {rerun: "2"}, ended: Failed}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-30T12:00:00Z, 2d ago.
---
name: A copy from a backup is refused while its JobRun is not there
create: {run: once, rerun: hash, stamp: '{"v":1,"key":"migrate","memory":"backup"}'}
brief: true
then: |
  deny: It is to run once, and is a copy of a Job that may have run already, as from a backup. Rejob has no JobRun of that Job.
---
name: So is the copy of a skipped Job
create: {run: once, skipped: true}
brief: true
then: |
  deny: It is to run once, and is a copy of a Job that may have run already, as from a backup. Rejob has no JobRun of that Job.
---
name: With its JobRun, the copy is skipped
create: {run: once, stamp: '{"v":1,"key":"migrate","memory":"now"}'}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: The copy of a Job that failed runs
create: {run: once, stamp: '{"v":1,"key":"migrate","memory":"now"}'}
facts: {memory: {runs: [{ended: Failed}]}}
brief: true
then: |
  start: No run under its key has succeeded.
---
name: It waits for another create of its name, which a slow webhook may be holding
create: {run: once}
facts: {memory: {admitted: [migrate]}}
brief: true
then: |
  hold and linger: Another Job under its run key is being created.
---
name: One that cannot be skipped is refused with the cause
create: {run: once, spec: {managedBy: kueue.x-k8s.io/multikueue}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  deny: It has had its one run, and cannot be skipped: it has managedBy, so Kubernetes would never mark it Complete.
---
name: Another application's claims may go, or be replaced
create: {run: once}
facts: {claims: {data: a, other: d}, services: {db: {claims: [data]}}, memory: {runs: [{claims: {data: a, other: b, more: c}, services: {db: {claims: [data]}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: Its own may not, though others stay
create: {run: once}
facts: {claims: {cache: b}, services: {db: {claims: [data]}}, memory: {runs: [{claims: {data: a, cache: b}, services: {db: {claims: [data]}}}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. Its volume claim data is gone or has been replaced since its last run.
---
name: Nor be replaced while it runs
create: {run: once}
facts: {claims: {data: b}, services: {db: {claims: [data]}}, memory: {runs: [{atStart: {claims: {data: a}, services: {db: {claims: [data]}}}, claims: {data: b}, services: {db: {claims: [data]}}}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. Its volume claim data is gone or has been replaced since its last run.
---
name: Unless ignore-changes names it
create: {run: once, ignore-changes: claim/data}
facts: {claims: {more: b}, services: {db: {claims: [more]}}, memory: {runs: [{claims: {data: a, more: b}, services: {db: {claims: [data, more]}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: Without claims of its own, each that the namespace had counts
create: {run: once}
facts: {claims: {cache: b}, memory: {runs: [{claims: {data: a, cache: b}}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. A volume claim that its namespace had at its last run is gone or has been replaced.
---
name: A claim that came later is none of them
create: {run: once}
facts: {claims: {data: a, workflow: b}, memory: {runs: [{claims: {data: a}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: A new template or pod behind its Service raises no doubt
create: {run: once}
facts: {services: {db: {template: two, pods: {p: b}}}, memory: {runs: [{services: {db: {template: one, pods: {p: a}}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: A reinstall by kubectl, without claims, does
create: {run: once}
facts: {services: {db: {uid: b}}, memory: {runs: [{services: {db: {uid: a}}}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. Its Services have been deleted or created anew, and no volume claim has survived to show that the data is the same.
---
name: Also if it addresses no Service
create: {run: once}
facts: {memory: {runs: [{services: {web: a}}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. Its Services have been deleted or created anew, and no volume claim has survived to show that the data is the same.
---
name: But not if one of them is left
create: {run: once}
facts: {services: {web: a}, memory: {runs: [{services: {web: a, other: b}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: Nor if its claim has survived
create: {run: once}
facts: {claims: {data: a}, services: {db: {uid: b, claims: [data]}}, memory: {runs: [{claims: {data: a}, services: {db: {uid: a, claims: [data]}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: A claim that was replaced before its evidence was read still counts
create: {run: once}
facts: {claims: {data: b}, memory: {runs: [{evidence: late, atStart: {claims: {data: a}}}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. A volume claim that its namespace had at its last run is gone or has been replaced.
---
name: An earlier release's claims may be another application's
create: {run: once}
facts: {claims: {data: a, other: d}, services: {db: {claims: [data]}}, memory: {runs: [{evidence: of an earlier release, claims: {data: a, other: b, more: c}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago.
---
name: But its own may not have been replaced
create: {run: once}
facts: {claims: {data: c, other: b}, services: {db: {claims: [data]}}, memory: {runs: [{evidence: of an earlier release, claims: {data: a, other: b}}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. The volume claim data has been replaced since its last run.
---
name: Nor all be gone
create: {run: once}
facts: {memory: {runs: [{evidence: of an earlier release, claims: {data: a}}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. Every volume claim that was there at its last run is gone.
---
name: A success that a blanket has only recorded is neither repeated nor trusted
create: {run: once}
facts: {memory: {runs: [{remembered: false}]}}
brief: true
then: |
  deny: It is to run once, and may have run already. It succeeded under another setting, and Rejob does not know whether the data of that run is still there.
