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
                "worker-",
                "post-upgrade",
                "initiate-payment",
                "pre-migration-backup",
                "migration-test",
                "migrate-down",
                "init-cleanup",
                "init-clean-up",
                "schema-check",
                "setup-certs",
                "init-ca-bundle",
                "webhook-setup",
                "ingress-nginx-admission-patch",
                "init-crds",
                "deprovision",
                "bootstrap-token",
                "geoip-db-update",
                "post-upgrade-db-vacuum",
                "schema-registry-sync",
                "nfs-provisioner-resize"
            })
    void doesSomethingElse(String name) {
        assertThat(SetUpNames.include(name)).isFalse();
    }

    /** Consul's Job gives each server its token, and finds the servers by DNS. So more replicas change nothing in it. */
    @ParameterizedTest
    @ValueSource(strings = {"consul-server-acl-init", "redis-cluster-init", "mongo-replicaset-setup"})
    void aClusterThatHasGrownIsSetUpAgain(String name) {
        assertThat(SetUpNames.include(name)).isFalse();
    }
}
