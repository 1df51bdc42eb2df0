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
                "contest-init"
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
                "deprovision"
            })
    void doesSomethingElse(String name) {
        assertThat(SetUpNames.include(name)).isFalse();
    }
}
