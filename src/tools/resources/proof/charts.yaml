# The scenarios of scripts/charts. TrialStep says what each step does.
#
# A list of values goes to Helm as --set, on top of the lists before it. "alias" names the database's ExternalName Service,
# which the trial supplies. "kubectl" adds the steps apply and reapply. "secrets" are those that a pod would have made, by
# their keys. "pause" is the seconds before each upgrade.
#
# "needed" gives, for each Job, the steps at which its run has work to do: a new installation, new code, a new or empty
# database, or something that depends on the clock or that the deploy has undone. A run at any other step is needless,
# whether or not a webhook could know that. These labels are model-labelled, from the charts' templates and before any
# result of their step.

airflow:
  values:
    - postgresql.enabled=false
    - redis.enabled=false
    - pgbouncer.enabled=false
    - externalDatabase.host=db-1
    - externalDatabase.password=trial
    - externalDatabase.passwordSecret=
    - externalRedis.host=redis
    - airflow.dbMigrations.runAsJob=true
    - airflow.usersUpdate=false
  scale: [web.replicas=2]
  alias: db-1
  version: [airflow.image.tag=2.9.3-python3.9]
  database: [externalDatabase.host=db-2]
  needed:
    "*-db-migrations": [install, alias, version, database, reinstall]
    "*-sync-users": [install, alias, version, database, reinstall]

anchore-enterprise:
  values:
    - postgresql.externalEndpoint=db-1
    - postgresql.auth.username=anchore
    - postgresql.auth.password=trial
    - postgresql.auth.database=anchore
    - ui-redis.chartEnabled=false
    - ui-redis.externalEndpoint=redis
  scale: [api.replicaCount=2]
  alias: db-1
  version: ["image=docker.io/anchore/enterprise:v6.1.2"]
  database: [postgresql.externalEndpoint=db-2]
  needed:
    "*-pre-install": [install, reinstall]
    "*-upgrade": [alias, version, database]

argo-cd:
  values: [crds.install=false]
  scale: [server.replicas=2]
  version: [global.image.tag=v3.4.5]
  needed:
    "*-redis-secret-init": [install, version, reinstall]

cadence:
  values:
    - cassandra.enabled=false
    - config.persistence.database.driver=postgres
    - config.persistence.database.sql.hosts=db-1
  scale: [frontend.replicas=2]
  alias: db-1
  version: [global.image.tag=v1.4.2]
  database: [config.persistence.database.sql.hosts=db-2]
  kubectl: true
  needed:
    "*-schema-server": [install, alias, version, database, reinstall, apply, reapply]

chatwoot:
  values:
    - postgresql.enabled=false
    - redis.enabled=false
    - postgresql.postgresqlHost=db-1
    - redis.host=redis
    - redis.port=6379
  scale: [web.replicaCount=2]
  alias: db-1
  version: [image.tag=v4.15.0]
  database: [postgresql.postgresqlHost=db-2]
  kubectl: true
  needed:
    "*-migrate": [install, alias, version, database, reinstall, apply, reapply]

cockroachdb:
  secrets: {app-cockroachdb-client-secret: [ca.crt, tls.crt, tls.key]}
  scale: [statefulset.replicas=4]
  version: [image.tag=v26.2.2]
  needed:
    "*-self-signer": [always] # It renews certificates by the clock.
    "*-cleaner": [always]
    "*-init": [install, version, reinstall]

consul:
  values:
    - global.acls.manageSystemACLs=true
    - global.gossipEncryption.autoGenerate=true
    - global.tls.enabled=true
    - connectInject.enabled=false
    - global.image=hashicorp/consul:1.22.0
    - global.imageK8S=hashicorp/consul-k8s-control-plane:1.9.0
  secrets: {app-consul-ca-cert: [tls.crt], app-consul-ca-key: [tls.key]}
  scale: [server.replicas=3]
  version: ["global.imageK8S=hashicorp/consul-k8s-control-plane:1.9.1"]
  needed:
    "*-acl-init": [install, scale, version, reinstall] # Each new server needs its token.
    "*-autogenerate": [install, reinstall]
    "*-tls-init": [always] # It renews certificates.
    "*-cleanup": [always]

contour:
  values: [contour.manageCRDs=false]
  scale: [contour.replicaCount=2]
  version: [contour.image.tag=1.32.2-debian-12-r0, global.security.allowInsecureImages=true]
  needed:
    "*-certgen": [always] # It renews certificates.

datahub:
  scale: [datahub-frontend.replicaCount=2]
  alias: prerequisites-mysql
  version: [global.datahub.version=v1.7.1]
  database:
    - global.sql.datasource.host=db-2:3306
    - global.sql.datasource.hostForMysqlClient=db-2
    - global.sql.datasource.url=jdbc:mysql://db-2:3306/datahub
  kubectl: true
  needed:
    "*-system-update": [always] # The server waits for a message that has the release's revision.
    "*-system-update-nonblk": [install, alias, version, database, reinstall, apply, reapply]

defectdojo:
  pause: 60 # It names its Job after the minute.
  values:
    - postgresql.enabled=false
    - valkey.enabled=false
    - postgresServer=db-1
    - redisServer=redis
    - createSecret=true
    - createPostgresqlSecret=true
    - createValkeySecret=true
    - django.ingress.enabled=false
  scale: [django.replicas=2]
  alias: db-1
  version: [images.django.image.tag=3.2.1]
  database: [postgresServer=db-2]
  kubectl: true
  needed:
    "*-initializer-*": [install, alias, version, database, reinstall, apply, reapply]

etcd:
  values: [auth.rbac.rootPassword=trial, auth.token.enabled=false]
  scale: [replicaCount=3]
  version: [image.tag=3.6.5-debian-12-r0]
  needed:
    "*-pre-upgrade": [scale, version]

flagsmith:
  secrets: {app-flagsmith-django-secret-key: [django-secret-key]}
  values:
    - devPostgresql.enabled=false
    - databaseExternal.enabled=true
    - databaseExternal.url=postgres://db-1/flagsmith
    - jobs.migrateDb.enabled=true
  scale: [api.replicacount=2]
  alias: db-1
  version: [api.image.tag=2.228.0]
  database: ["databaseExternal.url=postgres://db-2/flagsmith"]
  kubectl: true
  needed:
    "*-migrate-db-*": [install, alias, version, database, reinstall, apply, reapply]
    "*-secret-key": [install, reinstall, apply, reapply]

harbor:
  values: [enableMigrateHelmHook=true, core.image.tag=v2.13.1, database.type=external, database.external.host=db-1]
  scale: [portal.replicas=2]
  alias: db-1
  version: [core.image.tag=v2.14.0]
  database: [database.external.host=db-2]
  needed:
    "migration-job": [alias, version] # At the database step it still reads the old address.

hatchet-api:
  values: ["env.DATABASE_URL=postgres://db-1/hatchet", ingress.enabled=false]
  scale: [replicaCount=2]
  alias: db-1
  version:
    - image.tag=v0.91.0
    - sharedConfig.image.tag=v0.91.0
    - migrationJob.image.tag=v0.91.0
    - setupJob.image.tag=v0.91.0
  database: ["env.DATABASE_URL=postgres://db-2/hatchet"]
  needed:
    "*-migration": [alias, version, database]
    "*-worker-token": [install, alias, version, database, reinstall]
    "app-*": [install, alias, version, database, reinstall]

hydra:
  values:
    - hydra.automigration.enabled=true
    - hydra.config.dsn=postgres://db-1/hydra
    - "hydra.config.secrets.system={trial-trial-trial-trial}"
    - "hydra.config.secrets.cookie={trial-trial-trial-trial}"
    - maester.enabled=false
  scale: [replicaCount=2]
  alias: db-1
  version: [image.tag=v26.3.0]
  database: ["hydra.config.dsn=postgres://db-2/hydra"]
  kubectl: true
  needed:
    "*-automigrate": [install, alias, version, database, reinstall, apply, reapply]

ingress-nginx:
  scale: [controller.replicaCount=2]
  version: [controller.image.tag=v1.15.2]
  needed:
    "*-create": [install, reinstall]
    "*-patch": [always] # An upgrade can reset the CA bundle.

kafka:
  values: [provisioning.enabled=true, "provisioning.topics[0].name=orders", clusterId=trial]
  scale: [controller.replicaCount=5]
  version: [image.tag=4.0.1-debian-12-r0]
  needed:
    "*-provisioning": [install, version, reinstall]

keycloak:
  values:
    - postgresql.enabled=false
    - externalDatabase.host=db-1
    - externalDatabase.password=trial
    - auth.adminPassword=trial
    - keycloakConfigCli.enabled=true
    - keycloakConfigCli.configuration.realm=shop
  scale: [replicaCount=2]
  alias: db-1
  version: [image.tag=26.4.0-debian-12-r0]
  database: [externalDatabase.host=db-2]
  needed:
    "*-config-cli": [install, alias, database, reinstall]

keystone:
  scale: [pod.replicas.api=2]
  alias: mariadb
  version:
    - images.tags.keystone_db_sync=example.com/keystone:2026.2.0
    - images.tags.keystone_api=example.com/keystone:2026.2.0
  database: [endpoints.oslo_db.hosts.default=db-2]
  kubectl: true
  needed:
    "*-db-sync": [install, alias, version, database, reinstall, apply, reapply]
    "*-db-init": [install, alias, database, reinstall, apply, reapply]
    "*-bootstrap": [install, alias, database, reinstall, apply, reapply]
    "*-domain-manage": [install, alias, database, reinstall, apply, reapply]
    "*-credential-setup": [install, reinstall, apply, reapply]
    "*-fernet-setup": [install, reinstall, apply, reapply]
    "*-rabbit-init": [install, reinstall, apply, reapply]
    "*-credential-cleanup": [always]

kong:
  values: [env.database=postgres, env.pg_host=db-1, ingressController.enabled=false]
  scale: [replicaCount=2]
  alias: db-1
  version: [image.tag=3.9.1]
  database: [env.pg_host=db-2]
  kubectl: true
  needed:
    "*-init-migrations": [install, reinstall, apply, reapply]
    "*-pre-upgrade-migrations": [alias, version, database]
    "*-post-upgrade-migrations": [alias, version, database]

kratos:
  values: [kratos.automigration.enabled=true, "kratos.config.dsn=postgres://db-1/kratos"]
  scale: [replicaCount=2]
  alias: db-1
  version: [image.tag=v26.3.0]
  database: ["kratos.config.dsn=postgres://db-2/kratos"]
  kubectl: true
  needed:
    "*-automigrate": [install, alias, version, database, reinstall, apply, reapply]

lago:
  values:
    - apiUrl=https://api.example.com
    - frontUrl=https://example.com
    - global.databaseUrl=postgres://db-1/lago
    - global.redisUrl=redis://redis
  scale: [front.replicas=2]
  alias: db-1
  version: [version=1.34.0]
  database: ["global.databaseUrl=postgres://db-2/lago"]
  needed:
    "*-migrate-db": [install, alias, version, database, reinstall]

longhorn:
  scale: [longhornUI.replicas=3]
  version: [image.longhorn.manager.tag=v1.6.2]
  needed:
    "*-pre-upgrade": [version]
    "*-post-upgrade": [version]
    "*-uninstall": [always]

mastodon:
  values:
    - postgresql.enabled=false
    - redis.enabled=false
    - elasticsearch.enabled=false
    - postgresql.postgresqlHostname=db-1
    - postgresql.auth.password=trial
    - redis.hostname=redis
    - redis.auth.password=trial
    - mastodon.secrets.secret_key_base=trial
    - mastodon.secrets.otp_secret=trial
    - mastodon.secrets.vapid.private_key=trial
    - mastodon.secrets.vapid.public_key=trial
    - mastodon.secrets.activeRecordEncryption.primaryKey=trial
    - mastodon.secrets.activeRecordEncryption.deterministicKey=trial
    - mastodon.secrets.activeRecordEncryption.keyDerivationSalt=trial
  scale: [mastodon.web.replicas=2]
  alias: db-1
  version: [image.tag=v4.6.4]
  database: [postgresql.postgresqlHostname=db-2]
  needed:
    "*-db-prepare": [install, reinstall]
    "*-pre-migrate": [alias, version, database]
    "*-post-migrate": [install, alias, version, database, reinstall]

matrix-stack:
  values:
    - serverName=example.com
    - elementAdmin.enabled=false
    - elementWeb.enabled=false
    - matrixRTC.enabled=false
    - matrixAuthenticationService.enabled=false
    - synapse.ingress.host=matrix.example.com
  secrets:
    app-generated:
      [POSTGRES_ADMIN_PASSWORD, POSTGRES_SYNAPSE_PASSWORD, SYNAPSE_EXTRA, SYNAPSE_MACAROON, SYNAPSE_REGISTRATION_SHARED_SECRET, SYNAPSE_SIGNING_KEY]
  scale: [haproxy.replicas=2]
  version: [synapse.image.tag=v1.160.0]
  needed:
    "*-markers-pre": [always] # It holds the deploy against the cluster's state.
    "*-markers-post": [install, reinstall]
    "*-init-secrets": [install, reinstall]
    "*-check-config": [install, version, reinstall]

milvus:
  values:
    - etcd.enabled=false
    - kafka.enabled=false
    - minio.enabled=false
    - "externalEtcd.servers={db-1}"
    - "externalKafka.servers={kafka}"
    - externalS3.host=s3
    - externalS3.accessKeyID=trial
    - externalS3.accessKeySecret=trial
    - milvus.auth.enabled=true
    - milvus.auth.password=trial
    - milvus.auth.rootPassword=trial
  scale: [dataNode.replicaCount=2]
  version: [milvus.image.tag=2.6.1-debian-12-r0]
  database: ["externalEtcd.servers={db-2}"]
  kubectl: true
  needed:
    "*-init": [install, reinstall, apply, reapply]

minio:
  values: [mode=standalone, "buckets[0].name=orders", "buckets[0].policy=none"]
  scale: [resources.requests.memory=8Gi]
  version: [image.tag=RELEASE.2025-01-20T14-49-07Z]
  needed:
    "*-post-job": [install, reinstall]

nautobot:
  values:
    - postgresql.enabled=false
    - redis.enabled=false
    - nautobot.db.host=db-1
    - nautobot.db.password=trial
    - nautobot.redis.host=redis
    - nautobot.redis.password=trial
    - nautobot.django.secretKey=trial
    - nautobot.superUser.password=trial
    - nautobot.superUser.apitoken=trial
    - nautobot.singleInit=true
    - initJob.installHook=post-install
  scale: [nautobot.replicaCount=3]
  alias: db-1
  version: [nautobot.image.tag=3.1-py3.13]
  database: [nautobot.db.host=db-2]
  kubectl: true
  needed:
    "*-init": [install, alias, version, database, reinstall, apply, reapply]

oncall:
  values:
    - mariadb.enabled=false
    - rabbitmq.enabled=false
    - redis.enabled=false
    - grafana.enabled=false
    - ingress-nginx.enabled=false
    - ingress.enabled=false
    - cert-manager.enabled=false
    - externalMysql.host=db-1
    - externalMysql.password=trial
    - broker.type=redis
    - externalRedis.host=redis
    - externalRedis.password=trial
    - externalGrafana.url=http://grafana
  scale: [engine.replicaCount=2]
  alias: db-1
  version: [image.tag=v1.16.0]
  database: [externalMysql.host=db-2]
  kubectl: true
  needed:
    "*-migrate-*": [install, alias, version, database, reinstall, apply, reapply]
    "*-startupapicheck": [always]

openfga:
  # Its post-delete hook cannot start under the account that the uninstall has deleted.
  values: [datastore.engine=postgres, "datastore.uri=postgres://db-1/openfga", serviceAccount.create=false]
  scale: [replicaCount=2]
  alias: db-1
  version: [image.tag=v1.19.0]
  database: ["datastore.uri=postgres://db-2/openfga"]
  kubectl: true
  needed:
    "*-migrate": [install, alias, version, database, reinstall, apply, reapply]

openproject:
  values:
    - postgresql.bundled=false
    - memcached.bundled=false
    - memcached.connection.host=memcached
    - memcached.connection.port=11211
    - postgresql.connection.host=db-1
    - postgresql.connection.port=5432
    - postgresql.auth.password=trial
  scale: [replicaCount=2]
  alias: db-1
  version: [image.tag=17.8.0-slim]
  database: [postgresql.connection.host=db-2]
  needed:
    "*-seeder-*": [install, alias, version, database, reinstall]

plane-ce:
  values: [postgres.local_setup=false, "env.pgdb_remote_url=postgres://db-1/plane", ingress.enabled=false]
  scale: [web.replicas=2]
  alias: db-1
  version: [planeVersion=v1.4.2]
  database: ["env.pgdb_remote_url=postgres://db-2/plane"]
  needed:
    "*-migrate-*": [install, alias, version, database, reinstall]
    "*-minio-bucket-*": [install, reinstall]

prefect-server:
  values:
    - postgresql.enabled=false
    - migrations.enabled=true
    - global.prefect.image.prefectTag=3.4.10-python3.11
    - externalDatabase.host=db-1
    - externalDatabase.username=prefect
    - externalDatabase.password=trial
    - externalDatabase.name=prefect
    - backgroundServices.runAsSeparateDeployment=true
    - backgroundServices.messaging.redis.host=redis
  scale: [server.replicaCount=2]
  alias: db-1
  version: [global.prefect.image.prefectTag=3.4.11-python3.11]
  database: [externalDatabase.host=db-2]
  kubectl: true
  needed:
    "*-db-migrations": [install, alias, version, database, reinstall, apply, reapply]

pulsar:
  values:
    - victoria-metrics-k8s-stack.enabled=false
    - zookeeper.podMonitor.enabled=false
    - bookkeeper.podMonitor.enabled=false
    - autorecovery.podMonitor.enabled=false
    - broker.podMonitor.enabled=false
    - proxy.podMonitor.enabled=false
  scale: [proxy.replicaCount=2]
  version: [defaultPulsarImageTag=4.0.13]
  needed:
    "*-bookie-init": [install, reinstall]
    "*-pulsar-init": [install, reinstall]
    "*-broker-sts-cleanup": [] # Both act only after a change of the chart.
    "*-zookeeper-sts-cleanup": []

redash:
  values:
    - postgresql.enabled=false
    - redis.enabled=false
    - externalPostgreSQL=postgres://db-1/redash
    - externalRedis=redis://redis
    - redash.cookieSecret=trial
    - redash.secretKey=trial
  scale: [server.replicaCount=2]
  alias: db-1
  version: [image.tag=26.3.0]
  database: ["externalPostgreSQL=postgres://db-2/redash"]
  kubectl: true
  needed:
    "*-migrations": [install, alias, version, database, reinstall, apply, reapply]

sentry:
  values:
    - postgresql.enabled=false
    - redis.enabled=false
    - kafka.enabled=false
    - clickhouse.enabled=false
    - zookeeper.enabled=false
    - rabbitmq.enabled=false
    - nginx.enabled=false
    - externalPostgresql.host=db-1
    - externalPostgresql.password=trial
    - externalRedis.host=redis
    - externalKafka.host=kafka
    - externalKafka.port=9092
  scale: [relay.replicas=2]
  alias: db-1
  version: [images.sentry.tag=24.10.0, images.snuba.tag=24.10.0]
  database: [externalPostgresql.host=db-2]
  needed:
    "*-db-check": [alias, always] # It waits for the databases to be up.
    "*-snuba-db-init": [install, version, reinstall]
    "*-snuba-migrate": [install, version, reinstall]
    "*-db-init": [install, alias, version, database, reinstall]
    "*-user-create": [install, alias, version, database, reinstall]

signoz:
  values:
    - clickhouse.enabled=false
    - externalClickhouse.host=db-1
    - externalClickhouse.user=signoz
    - externalClickhouse.password=trial
  scale: [otelCollector.replicaCount=2]
  alias: db-1
  version: [otelCollector.image.tag=v0.144.6]
  database: [externalClickhouse.host=db-2]
  needed:
    "*-migrator": [install, alias, version, database, reinstall]

stackstorm:
  values: [rabbitmq.enabled=false, mongodb.enabled=false, redis.enabled=false, st2.password=trial]
  scale: [st2web.replicas=3]
  version: [image.tag=3.8.1]
  needed:
    "*-key-load": [install, reinstall]
    "*-apikey-load": [install, reinstall]
    "*-register-content": [install, version, rollback, reinstall]

superset:
  values:
    - auth.password=trial
    - auth.secretKey=trial
    - defaultInitContainers.waitForDB.enabled=false
    - defaultInitContainers.waitForRedis.enabled=false
    - postgresql.enabled=false
    - redis.enabled=false
    - externalDatabase.host=db-1
    - externalDatabase.password=trial
    - externalRedis.host=redis
    - externalRedis.password=trial
  scale: [web.replicaCount=2]
  alias: db-1
  version: [image.tag=5.0.1-debian-12-r0]
  database: [externalDatabase.host=db-2]
  kubectl: true
  needed:
    "*-init": [install, alias, version, database, reinstall, apply, reapply]

temporal:
  values:
    - server.config.persistence.datastores.default.sql.pluginName=postgres12
    - server.config.persistence.datastores.default.sql.connectAddr=db-1:5432
    - server.config.persistence.datastores.default.sql.databaseName=temporal
    - server.config.persistence.datastores.default.sql.user=temporal
    - server.config.persistence.datastores.default.sql.password=trial
    - server.config.persistence.datastores.visibility.sql.pluginName=postgres12
    - server.config.persistence.datastores.visibility.sql.connectAddr=visibility:5432
    - server.config.persistence.datastores.visibility.sql.databaseName=visibility
    - server.config.persistence.datastores.visibility.sql.user=temporal
    - server.config.persistence.datastores.visibility.sql.password=trial
  scale: [web.replicaCount=2]
  alias: db-1
  version: [server.image.tag=1.32.0, admintools.image.tag=1.32.0]
  database: ["server.config.persistence.datastores.default.sql.connectAddr=db-2:5432"]
  kubectl: true
  needed:
    "*-schema": [install, alias, version, database, reinstall, apply, reapply]

velero:
  values: [backupsEnabled=false, snapshotsEnabled=false]
  scale: [resources.requests.memory=256Mi]
  version: [image.tag=v1.18.2]
  needed:
    "*-upgrade-crds": [install, version, rollback, reinstall]

yugabyte:
  values: [authCredentials.ysql.password=trial]
  scale: [replicas.tserver=4]
  version: [Image.tag=2026.1.0.2-b1]
  needed:
    "*-setup-credentials": [install, reinstall]

zabbix:
  values: [zabbixServer.zabbixServerHA.enabled=true, postgresql.enabled=false, postgresAccess.host=db-1]
  scale: [zabbixWeb.replicaCount=2]
  alias: db-1
  version: [zabbixImageTag=ubuntu-7.2.1]
  database: [postgresAccess.host=db-2]
  kubectl: true
  needed:
    "*-create-upgrade-db": [install, alias, version, database, reinstall, apply, reapply]
    "*-test-*": [always]

zammad:
  values:
    - zammadConfig.elasticsearch.enabled=false
    - zammadConfig.elasticsearch.initialisation=false
    - zammadConfig.memcached.enabled=false
    - zammadConfig.postgresql.enabled=false
    - zammadConfig.redis.enabled=false
    - zammadConfig.postgresql.host=db-1
  scale: [zammadConfig.nginx.replicas=2]
  alias: db-1
  version: [image.tag=7.1.3-0001]
  database: [zammadConfig.postgresql.host=db-2]
  kubectl: true
  needed:
    "*-init-*": [install, alias, version, database, reinstall, apply, reapply]
    "*test*": [always]

zitadel:
  values: [zitadel.masterkey=trial-trial-trial-trial-trial-32, zitadel.configmapConfig.Database.Postgres.Host=db-1]
  scale: [replicaCount=2]
  alias: db-1
  version: [image.tag=v4.14.0]
  database: [zitadel.configmapConfig.Database.Postgres.Host=db-2]
  kubectl: true
  needed:
    "*-init": [install, alias, version, database, reinstall, apply, reapply]
    "*-setup": [install, alias, version, database, reinstall, apply, reapply]
    "*-cleanup": [always]

# Variants: a chart above, with its values and secrets, set up with a pooler or a store of its own. A variant plays install,
# unchanged and the steps that it names. "eviction" is the start of the names of the store's pods, and "lost-claim" names a
# claim. A pre-upgrade hook runs before its upgrade moves the store, so it has work to do at the step after.
# "accept-others" takes the suggested rules for Jobs that are not named for setting up, too.

airflow-pooler:
  chart: airflow
  accept-others: true
  values: [pgbouncer.enabled=true]
  alias: db-1
  database: [externalDatabase.host=db-2]
  needed:
    "*-db-migrations": [install, alias, database]
    "*-sync-users": [install, alias, database]

chatwoot-store:
  chart: chatwoot
  values:
    - postgresql.enabled=true
    - postgresql.primary.persistence.enabled=false
  eviction: app-chatwoot-postgresql
  claim: [postgresql.primary.persistence.enabled=true, postgresql.primary.persistence.existingClaim=data-1]
  new-claim: [postgresql.primary.persistence.existingClaim=data-2]
  needed:
    "*-migrate": [install, eviction, claim, new-claim]

chatwoot-claims:
  chart: chatwoot
  values: [postgresql.enabled=true, redis.enabled=true]
  lost-claim: data-app-chatwoot-postgresql-0
  needed:
    "*-migrate": [install, lost-claim]

cockroachdb-store:
  chart: cockroachdb
  values: [storage.persistentVolume.enabled=false]
  eviction: app-cockroachdb
  needed:
    "*-self-signer": [always]
    "*-init": [install, eviction]

flagsmith-pooler:
  chart: flagsmith
  # The chart addresses its pooler as RELEASE-pgbouncer, but names the Service FULLNAME-pgbouncer.
  values: [fullnameOverride=app, pgbouncer.enabled=true, "databaseExternal.url=postgres://app:trial@db-1:5432/flagsmith"]
  secrets: {app-django-secret-key: [django-secret-key]}
  alias: db-1
  database: ["databaseExternal.url=postgres://app:trial@db-2:5432/flagsmith"]
  needed:
    "*-migrate-db-*": [install, alias, database]
    "*-secret-key": [install]

harbor-store:
  chart: harbor
  values: [database.type=internal, persistence.persistentVolumeClaim.database.existingClaim=data-1]
  new-claim: [persistence.persistentVolumeClaim.database.existingClaim=data-2]
  needed:
    "migration-job": [repeat]

kafka-store:
  chart: kafka
  values:
    - controller.replicaCount=1
    - controller.persistence.enabled=false
  eviction: app-kafka-controller
  claim: [controller.persistence.enabled=true, controller.persistence.existingClaim=data-1]
  new-claim: [controller.persistence.existingClaim=data-2]
  needed:
    "*-provisioning": [install, eviction, claim, new-claim]

keycloak-application:
  chart: keycloak
  accept-others: true
  alias: db-1
  database: [externalDatabase.host=db-2]
  needed:
    "*-config-cli": [install, alias, database]

keycloak-store:
  chart: keycloak
  accept-others: true
  values:
    - postgresql.enabled=true
    - postgresql.auth.password=trial
    - postgresql.auth.postgresPassword=trial
    - postgresql.primary.persistence.enabled=false
  eviction: app-postgresql
  claim: [postgresql.primary.persistence.enabled=true, postgresql.primary.persistence.existingClaim=data-1]
  new-claim: [postgresql.primary.persistence.existingClaim=data-2]
  needed:
    "*-config-cli": [install, eviction, claim, new-claim]

kong-store:
  chart: kong
  values:
    - postgresql.enabled=true
    - postgresql.auth.password=trial
    - postgresql.auth.postgresPassword=trial
    - env.pg_host=null
    - postgresql.image.registry=docker.io
    - postgresql.image.repository=bitnami/postgresql
    - postgresql.image.tag=17.6.0
    - postgresql.primary.persistence.enabled=false
  eviction: app-postgresql
  claim: [postgresql.primary.persistence.enabled=true, postgresql.primary.persistence.existingClaim=data-1]
  new-claim: [postgresql.primary.persistence.existingClaim=data-2]
  needed:
    "*-init-migrations": [install]
    "*-pre-upgrade-migrations": [eviction, new-claim, repeat]
    "*-post-upgrade-migrations": [eviction, claim, new-claim]

mastodon-store:
  chart: mastodon
  values:
    - postgresql.enabled=true
    - postgresql.auth.password=trial
    - postgresql.auth.postgresPassword=trial
    - postgresql.primary.persistence.enabled=false
  eviction: app-postgresql
  claim: [postgresql.primary.persistence.enabled=true, postgresql.primary.persistence.existingClaim=data-1]
  new-claim: [postgresql.primary.persistence.existingClaim=data-2]
  needed:
    "*-db-prepare": [install]
    "*-pre-migrate": [eviction, new-claim, repeat]
    "*-post-migrate": [install, eviction, claim, new-claim]

minio-store:
  chart: minio
  values:
    - persistence.enabled=false
  eviction: app-minio
  claim: [persistence.enabled=true, persistence.existingClaim=data-1]
  new-claim: [persistence.existingClaim=data-2]
  needed:
    "*-post-job": [install, eviction, claim, new-claim]

nautobot-store:
  chart: nautobot
  values:
    - postgresql.enabled=true
    - postgresql.auth.password=trial
    - postgresql.auth.postgresPassword=trial
    - postgresql.primary.persistence.enabled=false
  eviction: app-postgresql
  claim: [postgresql.primary.persistence.enabled=true, postgresql.primary.persistence.existingClaim=data-1]
  new-claim: [postgresql.primary.persistence.existingClaim=data-2]
  needed:
    "*-init": [install, eviction, new-claim, repeat]

oncall-store:
  chart: oncall
  values:
    - mariadb.enabled=true
    - mariadb.auth.rootPassword=trial
    - mariadb.auth.password=trial
    - mariadb.primary.persistence.enabled=false
  eviction: app-mariadb
  claim: [mariadb.primary.persistence.enabled=true, mariadb.primary.persistence.existingClaim=data-1]
  new-claim: [mariadb.primary.persistence.existingClaim=data-2]
  needed:
    "*-migrate-*": [install, eviction, claim, new-claim]

openfga-store:
  chart: openfga
  values:
    - postgresql.enabled=true
    - postgresql.auth.password=trial
    - postgresql.auth.postgresPassword=trial
    - datastore.uri=postgres://app-postgresql/openfga
    - postgresql.primary.persistence.enabled=false
  eviction: app-postgresql
  claim: [postgresql.primary.persistence.enabled=true, postgresql.primary.persistence.existingClaim=data-1]
  new-claim: [postgresql.primary.persistence.existingClaim=data-2]
  needed:
    "*-migrate": [install, eviction, claim, new-claim]

openproject-store:
  chart: openproject
  values:
    - postgresql.bundled=true
    - postgresql.auth.postgresPassword=trial
    - postgresql.primary.persistence.enabled=false
  eviction: app-postgresql
  claim: [postgresql.primary.persistence.enabled=true, postgresql.primary.persistence.existingClaim=data-1]
  new-claim: [postgresql.primary.persistence.existingClaim=data-2]
  needed:
    "*-seeder-*": [install, eviction, claim, new-claim]

plane-ce-claims:
  chart: plane-ce
  values: [postgres.local_setup=true]
  lost-claim: pvc-app-pgdb-vol-app-pgdb-wl-0
  needed:
    "*-migrate-*": [install, lost-claim]
    "*-minio-bucket-*": [install]

prefect-server-store:
  chart: prefect-server
  values:
    - postgresql.enabled=true
    - postgresql.auth.password=trial
    - postgresql.auth.postgresPassword=trial
    - externalDatabase.host=app-postgresql
    - postgresql.primary.persistence.enabled=false
  eviction: app-postgresql
  claim: [postgresql.primary.persistence.enabled=true, postgresql.primary.persistence.existingClaim=data-1]
  new-claim: [postgresql.primary.persistence.existingClaim=data-2]
  needed:
    "*-db-migrations": [install, eviction, new-claim, repeat]

zitadel-store:
  chart: zitadel
  values:
    - postgresql.enabled=true
    - zitadel.configmapConfig.Database.Postgres.Host=app-postgresql
    - postgresql.primary.persistence.enabled=false
  eviction: app-postgresql
  claim: [postgresql.primary.persistence.enabled=true, postgresql.primary.persistence.existingClaim=data-1]
  new-claim: [postgresql.primary.persistence.existingClaim=data-2]
  needed:
    "*-init": [install, eviction, new-claim, repeat]
    "*-setup": [install, eviction, new-claim, repeat]
