name: A blanket never skips, not even a Job whose name says that it migrates
create: {}
facts: {labels: {rejob.dev/run: when-changed}, memory: {runs: [{}]}}
brief: true
then: |
  pass: No setting picks it by name or label, so it is never skipped.
---
name: Nor one whose name says nothing
create: {metadata: {name: worker}}
facts: {labels: {rejob.dev/run: when-changed}, memory: {runs: [{}]}}
brief: true
then: |
  pass: No setting picks it by name or label, and its name does not say that it only migrates or sets something up.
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
  pass: No setting picks it by name or label, and its name does not say that it only migrates or sets something up.
---
name: Defaults are a blanket
policy: {defaults: {run: when-changed}}
create: {metadata: {name: worker}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  pass: No setting picks it by name or label, and its name does not say that it only migrates or sets something up.
---
name: So is a rule for a namespace, or for every name
policy: {rules: [{match: {namespaces: [shop], names: ["*"]}, run: when-changed}]}
create: {metadata: {name: worker}}
facts: {memory: {runs: [{}]}}
brief: true
then: |
  pass: No setting picks it by name or label, and its name does not say that it only migrates or sets something up.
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
name: Nor is a success since which Jobs were not followed
create: {run: when-changed}
facts: {memory: {runs: [{}]}, gap: 1}
brief: true
then: |
  start: There was a gap.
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
create: {run: when-changed, metadata: {labels: {app.kubernetes.io/instance: shop}, annotations: {helm.sh/hook: "test,pre-upgrade"}}}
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
  start: Helm seems to send it, and Rejob cannot find its release in this namespace. With Flux's targetNamespace, set storageNamespace to the same.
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
---
name: A gap before the run costs nothing
create: {run: when-changed}
facts: {memory: {runs: [{}]}, gap: 25}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: A repair of the revision at which it ran is skipped
create: {run: when-changed, metadata: {annotations: {meta.helm.sh/release-name: shop}}}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: deployed}}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: But not one of a later revision
create: {run: when-changed, metadata: {annotations: {meta.helm.sh/release-name: shop}}}
facts: {memory: {runs: [{revision: 2}]}, helm: {shop: {2: superseded, 3: deployed}}}
brief: true
then: |
  start: Helm sends it outside an upgrade or rollback, as for a test.
---
name: A Job whose owner was created anew runs
create: {run: when-changed, metadata: {ownerReferences: [{kind: Shop, uid: b}]}}
facts: {memory: {runs: [{job: {metadata: {ownerReferences: [{kind: Shop, uid: a}]}}}]}}
brief: true
then: |
  start: Its owners are not those of its last run.
---
name: Scripts on a claim may have changed
create: {run: when-changed, pod: {volumes: [{name: v, persistentVolumeClaim: {claimName: scripts}}]}}
facts: {memory: {runs: [{job: {pod: {volumes: [{name: v, persistentVolumeClaim: {claimName: scripts}}]}}}]}}
brief: true
then: |
  start: It mounts the volume v, whose content Rejob cannot compare.
---
name: So may those on NFS
create: {run: when-changed, pod: {volumes: [{name: v, nfs: {server: a, path: /}}]}}
facts: {memory: {runs: [{job: {pod: {volumes: [{name: v, nfs: {server: a, path: /}}]}}}]}}
brief: true
then: |
  start: It mounts the volume v, whose content Rejob cannot compare.
---
name: And credentials from a CSI store
create: {run: when-changed, pod: {volumes: [{name: v, csi: {driver: secrets-store.csi.k8s.io}}]}}
facts: {memory: {runs: [{job: {pod: {volumes: [{name: v, csi: {driver: secrets-store.csi.k8s.io}}]}}}]}}
brief: true
then: |
  start: It mounts the volume v, whose content Rejob cannot compare.
---
name: And a host path
create: {run: when-changed, pod: {volumes: [{name: v, hostPath: {path: /a}}]}}
facts: {memory: {runs: [{job: {pod: {volumes: [{name: v, hostPath: {path: /a}}]}}}]}}
brief: true
then: |
  start: It mounts the volume v, whose content Rejob cannot compare.
---
name: And a kind of volume that Rejob does not know
create: {run: when-changed, pod: {volumes: [{name: v, newKind: {a: b}}]}}
facts: {memory: {runs: [{job: {pod: {volumes: [{name: v, newKind: {a: b}}]}}}]}}
brief: true
then: |
  start: It mounts the volume v, whose content Rejob cannot compare.
---
name: Also inside a projected one
create: {run: when-changed, pod: {volumes: [{name: v, projected: {sources: [{clusterTrustBundle: {name: a}}]}}]}}
facts: {memory: {runs: [{job: {pod: {volumes: [{name: v, projected: {sources: [{clusterTrustBundle: {name: a}}]}}]}}}]}}
brief: true
then: |
  start: It mounts the volume v, whose content Rejob cannot compare.
---
name: And an ephemeral one that is filled from a snapshot
create: {run: when-changed, pod: {volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {dataSource: {name: a}}}}}]}}
facts: {memory: {runs: [{job: {pod: {volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {dataSource: {name: a}}}}}]}}}]}}
brief: true
then: |
  start: It mounts the volume v, whose content Rejob cannot compare.
---
name: Not one that starts empty
create: {run: when-changed, pod: {volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: a}}}}]}}
facts: {memory: {runs: [{job: {pod: {volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: a}}}}]}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: Nor a token
create: {run: when-changed, pod: {volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: t}}]}}]}}
facts: {memory: {runs: [{job: {pod: {volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: t}}]}}]}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: Nor one that ignore-changes names
create: {run: when-changed, ignore-changes: volume/v, pod: {volumes: [{name: v, nfs: {server: a, path: /}}]}}
facts: {memory: {runs: [{job: {pod: {volumes: [{name: v, nfs: {server: a, path: /}}]}}}]}}
brief: true
then: |
  skip: The run of Job "migrate" succeeded at 2025-12-31T12:00:00Z, 24h ago, with the same inputs.
---
name: A Job that kubectl sends does not follow on from the hook of a Helm release
create: {run: when-changed}
facts: {memory: {runs: [{revision: 1}]}}
brief: true
then: |
  start: Its last run belonged to a Helm release, and this Job does not.
