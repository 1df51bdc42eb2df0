package dev.rejob.cli.scan;

import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.Trees;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuggestionTest {
    private static final JobBuilder HOOK =
            JOB.with("/metadata/namespace", "shop").image("shop:1.0.0").annotated("helm.sh/hook", "pre-upgrade");

    @Test
    void aRuleSaysWhatItSavesAndWhatItsReaderVouchesFor() {
        String values = suggest(HOOK.with("/spec/template/metadata/labels", "{helm.sh/chart: shop-1.0.0}")
                .with("/spec/template/spec/initContainers", "[{name: wait, image: alpine}]"));

        assertThat(Trees.yaml(values)).isEqualTo(Trees.yaml("policy: {defaults: {run: when-changed}, rules: null}"));
        assertThat(accepted(values)).containsExactly(Trees.yaml("""
                name: shop.migrate
                match: {kinds: [Job], namespaces: [shop], names: [migrate]}
                run: when-changed
                ignoreChanges: [cosmetic, image/alpine]
                onRevert: keep
                """));
        assertThat(prose(values))
                .contains("Saves a run of migrate on each deploy that leaves this hook unchanged")
                .contains("that any build of alpine will do", "that an earlier version works on the newer schema");
    }

    @ParameterizedTest
    @CsvSource({"seed, pre-upgrade", "migrate, 'pre-upgrade,pre-rollback'"})
    void goingBackRunsWhatMayHaveWorkThen(String name, String events) {
        assertThat(accepted(suggest(HOOK.with("/metadata/name", name).annotated("helm.sh/hook", events))))
                .singleElement()
                .matches(rule -> !rule.has("onRevert"));
    }

    /** Consul's Job gives each server its token, and finds the servers by DNS. So more replicas change nothing in it. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "consul-server-acl-init",
                "redis-cluster-init",
                "setup-certs",
                "pre-migration-backup",
                "migrate-down",
                "db-restore"
            })
    void workThatRecursOrDestroysGetsNoRule(String name) {
        assertThat(suggest(HOOK.with("/metadata/name", name))).doesNotContain(name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /spec/template/spec/volumes    | [{name: scripts, nfs: {server: a, path: /}}] | It mounts the volume scripts
            /spec/template/spec/containers | [{name: main, image: 'shop:latest'}]         | The image shop:latest has a tag that can move
            /spec/managedBy                | example.com/queue                            | It cannot be made Complete
            /metadata/name                 | migrate-7                                    | Its name seems to carry a revision
            /metadata                      | {namespace: shop, name: tenant-migrate-b7x2k, generateName: tenant-migrate-} | Its name is generated
            """)
    void aRuleThatWouldNotDoIsExplainedInstead(String pointer, String value, String reason) {
        String values = suggest(HOOK.with(pointer, value));

        assertThat(accepted(values)).isEmpty();
        assertThat(prose(values)).contains("No rule for shop.", reason);
    }

    @Test
    void aRunKeyThatTheDefaultWouldPutInForceIsPointedOut() {
        assertThat(prose(suggest(HOOK.setting("run-key", "schema\nrules: []"))))
                .contains("named already by a run key of their own, so the default lets them be skipped: shop/schema");
    }

    private static String suggest(JobBuilder job) {
        Suggestion suggestion = new Suggestion();
        suggestion.add(new Job(job.json()));
        return suggestion.yaml(false);
    }

    private static JsonNode accepted(String values) {
        return Trees.yaml(values.replaceAll("(?m)^( *)# ", "$1")).at("/policy/rules");
    }

    private static String prose(String values) {
        return values.replaceAll("\n *## ", " ");
    }
}
