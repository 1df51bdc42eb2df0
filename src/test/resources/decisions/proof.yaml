name: A blanket covers a Job whose name says that it migrates
create: {}
facts: {labels: {rejob.dev/run: when-changed}, memory: {runs: [{}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: But not one whose name says nothing
create: {metadata: {name: worker}}
facts: {labels: {rejob.dev/run: when-changed}, memory: {runs: [{}]}}
brief: true
then: |
  pass: Its name does not say that it only migrates or sets something up, and no setting picks it by name or label.
---
name: Nor one whose name also says backup
create: {metadata: {name: pre-migration-backup}}
facts: {labels: {rejob.dev/run: when-changed}, memory: {runs: [{}]}}
brief: true
then: |
  pass: Its name does not say that it only migrates or sets something up, and no setting picks it by name or label.
---
name: Such a Job is created untouched, without a stamp
create: {metadata: {name: worker}}
facts: {labels: {rejob.dev/run: when-changed}, memory: {runs: [{}]}}
then: |
  pass
  drops metadata.annotations
---
name: A work queue is not held up by its own Jobs
create: {metadata: {name: null, generateName: work-}}
facts: {labels: {rejob.dev/run: when-changed}, memory: {admitted: [""]}}
brief: true
then: |
  pass: Its name does not say that it only migrates or sets something up, and no setting picks it by name or label.
---
name: Defaults are a blanket
policy: {defaults: {run: when-changed}}
create: {metadata: {name: worker}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  pass: Its name does not say that it only migrates or sets something up, and no setting picks it by name or label.
---
name: So is a rule for a namespace, or for every name
policy: {rules: [{match: {namespaces: [shop], names: ["*"]}, run: when-changed}]}
create: {metadata: {name: worker}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  pass: Its name does not say that it only migrates or sets something up, and no setting picks it by name or label.
---
name: A rule that picks the Job by name covers it, also behind a blanket
policy: {rules: [{run: when-changed}, {match: {names: ["work*"]}, run: when-changed}]}
create: {metadata: {name: worker}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: So does one that picks it by label
policy: {rules: [{match: {labels: {app: a}}, run: when-changed}]}
create: {metadata: {name: worker, labels: {app: a}}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: So does a run key
create: {metadata: {name: worker}, run-key: migrate}
facts: {labels: {rejob.dev/run: when-changed}, memory: {runs: [{}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: A test hook is never skipped, even by its own annotation
create: {run: when-changed, metadata: {annotations: {helm.sh/hook: "test"}}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  pass: A hook for tests, deletes or failed syncs is never skipped.
---
name: Nor is a delete hook under an enforced once
policy: {rules: [{run: once, enforce: true}]}
create: {metadata: {annotations: {helm.sh/hook: "Pre-Delete, post-delete"}}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  pass: A hook for tests, deletes or failed syncs is never skipped.
---
name: Nor Argo CD's hook for a failed sync
create: {run: when-changed, metadata: {annotations: {argocd.argoproj.io/hook: "SyncFail"}}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  pass: A hook for tests, deletes or failed syncs is never skipped.
---
name: A hook that also runs on deploys may be
create: {run: when-changed, metadata: {annotations: {helm.sh/hook: "test,pre-upgrade"}}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: The run that ended last counts, though it was created first
create: {run: when-changed}
facts: {memory: {runs: [{job: {image: "shop:2"}, hours: 30}, {}]}}
brief: true
then: |
  start: Its spec has changed since its last run: ~ container main: image shop:2 -> shop:1.
---
name: A run that was stopped is no proof
create: {run: when-changed}
facts: {memory: {runs: [{}, {ended: Stopped}]}}
brief: true
then: |
  start: Its last run was stopped before it had finished.
---
name: Nor is a success after which a Job went unseen
create: {run: when-changed}
facts: {memory: {runs: [{}]}, missed: true}
brief: true
then: |
  start: A Job came and went unseen since its last run, and may have had its key.
---
name: Unchanged content is skipped
create: {run: when-changed}
facts: {config: {secret/db: a}, memory: {runs: [{config: {secret/db: a}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: A Secret with other content runs it, and the warning names the Secret
create: {run: when-changed}
facts: {config: {secret/db: b}, memory: {runs: [{config: {secret/db: a}}]}}
then: |
  start
  Warning: Job "migrate" runs: The content of secret/db has changed since its last run began.
---
name: So does content that changed while the last run went on
create: {run: when-changed}
facts: {config: {secret/db: a}, memory: {runs: [{config: {secret/db: changed}}]}}
brief: true
then: |
  start: The content of secret/db has changed since its last run began.
---
name: ignore-changes leaves a source out
create: {run: when-changed, ignore-changes: "secret/*-session"}
facts: {config: {secret/shop-session: b}, memory: {runs: [{config: {secret/shop-session: a}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: But no other
create: {run: when-changed, ignore-changes: secret/script}
facts: {config: {configmap/script: b}, memory: {runs: [{config: {configmap/script: a}}]}}
brief: true
then: |
  start: The content of configmap/script has changed since its last run began.
---
name: A required source that is missing is no proof, even if it was missing before
create: {run: when-changed}
facts: {config: {secret/db: missing}, memory: {runs: [{config: {secret/db: missing}}]}}
brief: true
then: |
  start: Its pod needs secret/db, which is missing or lacks a key.
---
name: An optional one that is still absent is unchanged
create: {run: when-changed}
facts: {config: {secret/db: absent}, memory: {runs: [{config: {secret/db: absent}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: A run that was recorded without content costs one more
create: {run: when-changed}
facts: {config: {secret/db: a}, memory: {runs: [{}]}}
brief: true
then: |
  start: Rejob does not know what its last run read from secret/db.
---
name: A short tag that is always pulled can move
create: {run: when-changed, image: "app:14-slim", container: {imagePullPolicy: Always}}
facts: {memory: {runs: [{job: {image: "app:14-slim", container: {imagePullPolicy: Always}}}]}}
brief: true
then: |
  start: The image app:14-slim has a tag that can move, and no digest.
---
name: So can a snapshot
create: {run: when-changed, image: "app:1.4.0-SNAPSHOT"}
facts: {memory: {runs: [{job: {image: "app:1.4.0-SNAPSHOT"}}]}}
brief: true
then: |
  start: The image app:1.4.0-SNAPSHOT has a tag that can move, and no digest.
---
name: A full version cannot
create: {run: when-changed, image: "app:1.4.0", container: {imagePullPolicy: Always}}
facts: {memory: {runs: [{job: {image: "app:1.4.0", container: {imagePullPolicy: Always}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: The same volumes are the same installation, also with a new one beside them
create: {run: when-changed}
facts: {claims: {data: a, more: b}, memory: {runs: [{claims: {data: a}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: And with one of several gone
create: {run: when-changed}
facts: {claims: {data: a}, memory: {runs: [{claims: {data: a, more: b}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: Unless the Job mounts that one
create: {run: when-changed, pod: {volumes: [{name: v, persistentVolumeClaim: {claimName: more}}]}}
facts: {claims: {data: a}, memory: {runs: [{claims: {data: a, more: b}, job: {pod: {volumes: [{name: v, persistentVolumeClaim: {claimName: more}}]}}}]}}
brief: true
then: |
  start: The volume claim more, which it mounts, is gone.
---
name: A claim that was replaced runs it
create: {run: when-changed}
facts: {claims: {data: c, more: b}, memory: {runs: [{claims: {data: a, more: b}}]}}
brief: true
then: |
  start: The volume claim data has been replaced since its last run.
---
name: So does the loss of all
create: {run: when-changed}
facts: {memory: {runs: [{claims: {data: a}}]}}
brief: true
then: |
  start: Every volume claim that was there at its last run is gone.
---
name: Claims that cannot be listed are no proof
create: {run: when-changed}
facts: {claims: null, memory: {runs: [{}]}}
brief: true
then: |
  start: Rejob may not list the volume claims of its namespace.
---
name: A run that was recorded without claims costs one more where there are any
create: {run: when-changed}
facts: {claims: {data: a}, memory: {runs: [{claims: null}]}}
brief: true
then: |
  start: Rejob does not know which volume claims its last run had.
---
name: And none where there are none
create: {run: when-changed}
facts: {memory: {runs: [{claims: null}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: A Helm upgrade to the next revision is skipped
create: {run: when-changed}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: deployed, 3: pending-upgrade}}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: So is a rollback
create: {run: when-changed}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: deployed, 3: pending-rollback}}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: The upgrade after a rollback that the Job had no part in runs it
create: {run: when-changed}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: superseded, 3: deployed, 4: pending-upgrade}}}
brief: true
then: |
  start: Rejob did not last see it at the revision of the Helm release just before this one.
---
name: So does the next number of another installation
create: {run: when-changed}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: deployed again, 3: pending-upgrade again}}}
brief: true
then: |
  start: Rejob did not last see it at the revision of the Helm release just before this one.
---
name: And a second event of the same revision
create: {run: when-changed}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: pending-upgrade}}}
brief: true
then: |
  start: Rejob did not last see it at the revision of the Helm release just before this one.
---
name: An install runs it
create: {run: when-changed}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {1: pending-install again}}}
brief: true
then: |
  start: Helm installs the release afresh.
---
name: So does a rollback of a release that was uninstalled
create: {run: when-changed}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: uninstalled, 3: pending-rollback}}}
brief: true
then: |
  start: Helm installs the release afresh.
---
name: And an uninstall
create: {run: when-changed}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: uninstalling}}}
brief: true
then: |
  start: Helm uninstalls the release.
---
name: And a test, while another release is being upgraded
create: {run: when-changed, metadata: {labels: {app.kubernetes.io/instance: shop}}}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: deployed}, blog: {3: pending-upgrade}}}
brief: true
then: |
  start: Helm sends it outside an upgrade or rollback, as for a test.
---
name: With two releases pending and no label, there is no proof
create: {run: when-changed}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: deployed, 3: pending-upgrade}, blog: {3: pending-upgrade}}}
brief: true
then: |
  start: Helm sends it, and Rejob cannot tell for which release and revision.
---
name: A label tells them apart
create: {run: when-changed, metadata: {labels: {release: shop}}}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: deployed, 3: pending-upgrade}, blog: {3: pending-upgrade}}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: on-revert keep skips a create that goes back
create: {run: when-changed, on-revert: keep}
facts: {memory: {runs: [{}, {job: {image: "shop:2"}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-30T12:00:00Z, 2d ago, with the same inputs, and on-revert is keep.
---
name: Also past a run that failed
create: {run: when-changed, on-revert: keep}
facts: {memory: {runs: [{}, {job: {image: "shop:2"}, ended: Failed}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-30T12:00:00Z, 2d ago, with the same inputs, and on-revert is keep.
---
name: But not to a template of an earlier installation
create: {run: when-changed, on-revert: keep}
facts: {memory: {runs: [{}, {job: {image: "shop:0"}, continues: false}]}}
brief: true
then: |
  start: Its spec has changed since its last run: ~ container main: image shop:0 -> shop:1.
---
name: Nor with another database
create: {run: when-changed, on-revert: keep}
facts: {config: {secret/db: b}, memory: {runs: [{config: {secret/db: a}}, {job: {image: "shop:2"}, config: {secret/db: a}}]}}
brief: true
then: |
  start: The content of secret/db has changed since its last run began.
---
name: Going back to an earlier database is no revert
create: {run: when-changed, on-revert: keep}
facts: {config: {secret/db: a}, memory: {runs: [{config: {secret/db: a}}, {config: {secret/db: b}}]}}
brief: true
then: |
  start: The content of secret/db has changed since its last run began.
---
name: A Job that another controller manages would never be Complete, so it runs
create: {run: when-changed, spec: {managedBy: kueue.x-k8s.io/multikueue}}
facts: {memory: {runs: [{job: {spec: {managedBy: kueue.x-k8s.io/multikueue}}}]}}
brief: true
then: |
  start: It cannot be skipped: it has managedBy, so Kubernetes would never mark it Complete.
---
name: So does one whose completions Kueue checks
create: {run: when-changed, metadata: {annotations: {kueue.x-k8s.io/job-min-parallelism: "2"}}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  start: It cannot be skipped: Kueue refuses zero completions beside its annotation kueue.x-k8s.io/job-min-parallelism.
