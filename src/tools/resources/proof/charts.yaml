# The scenarios of scripts/charts. Each list of values goes to Helm as --set, on top of the lists before it.
# "secrets" are those that a pod would have made, by their keys. "pause" is the seconds before each upgrade.
#
# "needed" gives, for each Job, the steps at which its run has work to do: a new installation, new code, a new database,
# or something that depends on the clock or that the deploy has undone. A run at any other step is needless, whether or
# not a webhook could know that. These labels are model-labelled, from the charts' templates and before any result.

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
  version: [airflow.image.tag=2.9.3-python3.9]
  database: [externalDatabase.host=db-2]
  needed:
    "*-db-migrations": [install, version, database, reinstall]
    "*-sync-users": [install, version, database, reinstall]

anchore-enterprise:
  values:
    - postgresql.externalEndpoint=db-1
    - postgresql.auth.username=anchore
    - postgresql.auth.password=trial
    - postgresql.auth.database=anchore
    - ui-redis.chartEnabled=false
    - ui-redis.externalEndpoint=redis
  scale: [api.replicaCount=2]
  version: ["image=docker.io/anchore/enterprise:v6.1.2"]
  database: [postgresql.externalEndpoint=db-2]
  needed:
    "*-pre-install": [install, reinstall]
    "*-upgrade": [version, database]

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
  version: [global.image.tag=v1.4.2]
  database: [config.persistence.database.sql.hosts=db-2]
  needed:
    "*-schema-server": [install, version, database, reinstall]

chatwoot:
  values:
    - postgresql.enabled=false
    - redis.enabled=false
    - postgresql.postgresqlHost=db-1
    - redis.host=redis
    - redis.port=6379
  scale: [web.replicaCount=2]
  version: [image.tag=v4.15.0]
  database: [postgresql.postgresqlHost=db-2]
  needed:
    "*-migrate": [install, version, database, reinstall]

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
  version: [global.datahub.version=v1.7.1]
  database:
    - global.sql.datasource.host=db-2:3306
    - global.sql.datasource.hostForMysqlClient=db-2
    - global.sql.datasource.url=jdbc:mysql://db-2:3306/datahub
  needed:
    "*-system-update": [always] # The server waits for a message that has the release's revision.
    "*-system-update-nonblk": [install, version, database, reinstall]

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
  version: [images.django.image.tag=3.2.1]
  database: [postgresServer=db-2]
  needed:
    "*-initializer-*": [install, version, database, reinstall]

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
  version: [api.image.tag=2.228.0]
  database: ["databaseExternal.url=postgres://db-2/flagsmith"]
  needed:
    "*-migrate-db-*": [install, version, database, reinstall]
    "*-secret-key": [install, reinstall]

harbor:
  values: [enableMigrateHelmHook=true, core.image.tag=v2.13.1, database.type=external, database.external.host=db-1]
  scale: [portal.replicas=2]
  version: [core.image.tag=v2.14.0]
  database: [database.external.host=db-2]
  needed:
    "migration-job": [version] # At the database step it still reads the old address.

hatchet-api:
  values: ["env.DATABASE_URL=postgres://db-1/hatchet", ingress.enabled=false]
  scale: [replicaCount=2]
  version:
    - image.tag=v0.91.0
    - sharedConfig.image.tag=v0.91.0
    - migrationJob.image.tag=v0.91.0
    - setupJob.image.tag=v0.91.0
  database: ["env.DATABASE_URL=postgres://db-2/hatchet"]
  needed:
    "*-migration": [version, database]
    "*-worker-token": [install, version, database, reinstall]
    "app-*": [install, version, database, reinstall]

hydra:
  values:
    - hydra.automigration.enabled=true
    - hydra.config.dsn=postgres://db-1/hydra
    - "hydra.config.secrets.system={trial-trial-trial-trial}"
    - "hydra.config.secrets.cookie={trial-trial-trial-trial}"
    - maester.enabled=false
  scale: [replicaCount=2]
  version: [image.tag=v26.3.0]
  database: ["hydra.config.dsn=postgres://db-2/hydra"]
  needed:
    "*-automigrate": [install, version, database, reinstall]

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
  version: [image.tag=26.4.0-debian-12-r0]
  database: [externalDatabase.host=db-2]
  needed:
    "*-config-cli": [install, database, reinstall]

keystone:
  scale: [pod.replicas.api=2]
  version:
    - images.tags.keystone_db_sync=example.com/keystone:2026.2.0
    - images.tags.keystone_api=example.com/keystone:2026.2.0
  database: [endpoints.oslo_db.hosts.default=db-2]
  needed:
    "*-db-sync": [install, version, database, reinstall]
    "*-db-init": [install, database, reinstall]
    "*-bootstrap": [install, database, reinstall]
    "*-domain-manage": [install, database, reinstall]
    "*-credential-setup": [install, reinstall]
    "*-fernet-setup": [install, reinstall]
    "*-rabbit-init": [install, reinstall]
    "*-credential-cleanup": [always]

kong:
  values: [env.database=postgres, env.pg_host=db-1, ingressController.enabled=false]
  scale: [replicaCount=2]
  version: [image.tag=3.9.1]
  database: [env.pg_host=db-2]
  needed:
    "*-init-migrations": [install, reinstall]
    "*-pre-upgrade-migrations": [version, database]
    "*-post-upgrade-migrations": [version, database]

kratos:
  values: [kratos.automigration.enabled=true, "kratos.config.dsn=postgres://db-1/kratos"]
  scale: [replicaCount=2]
  version: [image.tag=v26.3.0]
  database: ["kratos.config.dsn=postgres://db-2/kratos"]
  needed:
    "*-automigrate": [install, version, database, reinstall]

lago:
  values:
    - apiUrl=https://api.example.com
    - frontUrl=https://example.com
    - global.databaseUrl=postgres://db-1/lago
    - global.redisUrl=redis://redis
  scale: [front.replicas=2]
  version: [version=1.34.0]
  database: ["global.databaseUrl=postgres://db-2/lago"]
  needed:
    "*-migrate-db": [install, version, database, reinstall]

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
  version: [image.tag=v4.6.4]
  database: [postgresql.postgresqlHostname=db-2]
  needed:
    "*-db-prepare": [install, reinstall]
    "*-pre-migrate": [version, database]
    "*-post-migrate": [install, version, database, reinstall]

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
  needed:
    "*-init": [install, reinstall]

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
  version: [nautobot.image.tag=3.1-py3.13]
  database: [nautobot.db.host=db-2]
  needed:
    "*-init": [install, version, database, reinstall]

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
  version: [image.tag=v1.16.0]
  database: [externalMysql.host=db-2]
  needed:
    "*-migrate-*": [install, version, database, reinstall]
    "*-startupapicheck": [always]

openfga:
  # Its post-delete hook cannot start under the account that the uninstall has deleted.
  values: [datastore.engine=postgres, "datastore.uri=postgres://db-1/openfga", serviceAccount.create=false]
  scale: [replicaCount=2]
  version: [image.tag=v1.19.0]
  database: ["datastore.uri=postgres://db-2/openfga"]
  needed:
    "*-migrate": [install, version, database, reinstall]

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
  version: [image.tag=17.8.0-slim]
  database: [postgresql.connection.host=db-2]
  needed:
    "*-seeder-*": [install, version, database, reinstall]

plane-ce:
  values: [postgres.local_setup=false, "env.pgdb_remote_url=postgres://db-1/plane", ingress.enabled=false]
  scale: [web.replicas=2]
  version: [planeVersion=v1.4.2]
  database: ["env.pgdb_remote_url=postgres://db-2/plane"]
  needed:
    "*-migrate-*": [install, version, database, reinstall]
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
  version: [global.prefect.image.prefectTag=3.4.11-python3.11]
  database: [externalDatabase.host=db-2]
  needed:
    "*-db-migrations": [install, version, database, reinstall]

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
  version: [image.tag=26.3.0]
  database: ["externalPostgreSQL=postgres://db-2/redash"]
  needed:
    "*-migrations": [install, version, database, reinstall]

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
  version: [images.sentry.tag=24.10.0, images.snuba.tag=24.10.0]
  database: [externalPostgresql.host=db-2]
  needed:
    "*-db-check": [always] # It waits for the databases to be up.
    "*-snuba-db-init": [install, version, reinstall]
    "*-snuba-migrate": [install, version, reinstall]
    "*-db-init": [install, version, database, reinstall]
    "*-user-create": [install, version, database, reinstall]

signoz:
  values:
    - clickhouse.enabled=false
    - externalClickhouse.host=db-1
    - externalClickhouse.user=signoz
    - externalClickhouse.password=trial
  scale: [otelCollector.replicaCount=2]
  version: [otelCollector.image.tag=v0.144.6]
  database: [externalClickhouse.host=db-2]
  needed:
    "*-migrator": [install, version, database, reinstall]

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
  version: [image.tag=5.0.1-debian-12-r0]
  database: [externalDatabase.host=db-2]
  needed:
    "*-init": [install, version, database, reinstall]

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
  version: [server.image.tag=1.32.0, admintools.image.tag=1.32.0]
  database: ["server.config.persistence.datastores.default.sql.connectAddr=db-2:5432"]
  needed:
    "*-schema": [install, version, database, reinstall]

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
  version: [zabbixImageTag=ubuntu-7.2.1]
  database: [postgresAccess.host=db-2]
  needed:
    "*-create-upgrade-db": [install, version, database, reinstall]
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
  version: [image.tag=7.1.3-0001]
  database: [zammadConfig.postgresql.host=db-2]
  needed:
    "*-init-*": [install, version, database, reinstall]
    "*test*": [always]

zitadel:
  values: [zitadel.masterkey=trial-trial-trial-trial-trial-32, zitadel.configmapConfig.Database.Postgres.Host=db-1]
  scale: [replicaCount=2]
  version: [image.tag=v4.14.0]
  database: [zitadel.configmapConfig.Database.Postgres.Host=db-2]
  needed:
    "*-init": [install, version, database, reinstall]
    "*-setup": [install, version, database, reinstall]
    "*-cleanup": [always]
