package dev.rejob.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SetUpNamesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "shop-migrate",
                "kong-pre-upgrade-migrations",
                "plane-api-migrate-12",
                "dbmigrate",
                "zitadel-init",
                "zitadel-setup",
                "pulsar-bookie-init",
                "initdb",
                "temporal-schema-1",
                "keystone-db-sync",
                "seed-",
                "set-up-users",
                "kafka-provisioning",
                "catalog-migrate",
                "contest-init",
                "migrate-3ca91f0-presync-1767268800",
                "init2",
                "shop-db-upgrade",
                "createdb",
                "shop-user-create",
                "store-make-bucket",
                "schema-registry-init",
                "keystone-db-init"
            })
    void migratesOrSetsUp(String name) {
        assertThat(SetUpNames.include(name)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "consul-server-acl-init",
                "redis-cluster-init",
                "mongo-replicaset-setup",
                "setup-certs",
                "init-ca-bundle",
                "webhook-setup",
                "init-crds",
                "bootstrap-token",
                "pre-migration-backup",
                "migration-test",
                "schema-check"
            })
    void setsUpSomethingThatIsNeededAgainAndAgain(String name) {
        assertThat(SetUpNames.include(name)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"dropbox-migrate", "cleanroom-init", "download-init", "preset-seed"})
    void onlyResemblesAWordOfDestruction(String name) {
        assertThat(SetUpNames.include(name)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "worker-",
                "post-upgrade",
                "initiate-payment",
                "ingress-nginx-admission-patch",
                "deprovision",
                "geoip-db-update",
                "post-upgrade-db-vacuum",
                "schema-registry-sync",
                "nfs-provisioner-resize"
            })
    void doesSomethingElse(String name) {
        assertThat(SetUpNames.include(name)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "db-restore",
                "drop-tables",
                "init-restore",
                "drop-schema",
                "migrate-down",
                "migrate-down2",
                "migrate-rollback",
                "migrate-roll-back",
                "migrate-fresh",
                "migratedown",
                "schema-downgrade",
                "init-cleanup",
                "init-clean-up",
                "flyway-clean",
                "seed-reset",
                "resetdb-seed",
                "dropdb-init",
                "wipe-and-seed",
                "truncate-seed",
                "setup-teardown",
                "setup-tear-down",
                "purge-migrations",
                "schema-delete"
            })
    void destroysOrRestoresData(String name) {
        assertThat(SetUpNames.include(name)).isFalse();
    }
}
