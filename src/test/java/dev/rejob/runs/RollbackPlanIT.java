package dev.rejob.runs;

import static dev.rejob.runs.Neighbours.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Tool;
import dev.rejob.sandbox.Trees;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The plan of a rollback or an uninstall, against what Helm then does. */
class RollbackPlanIT {
    private static final JobBuilder MIGRATION = RunSite.job("when-changed").image("shop:1.0.0");

    private final Namespace namespace = Sandbox.shared().namespace();
    private final RunSite site = new RunSite(namespace);

    @AfterEach
    void close() {
        site.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"HELM_3", "HELM_4"})
    void theJobsThatThePlanRunsAreThoseThatGetAPod(Deployer helm) {
        JobBuilder schema = named(MIGRATION, "schema")
                .image("shop:1.1.1")
                .annotated("helm.sh/hook", "pre-install,pre-upgrade,pre-rollback,pre-delete");
        JobBuilder down = named(JobBuilder.job(), "down").image("shop:down").annotated("helm.sh/hook", "post-rollback");
        site.deploy(helm, MIGRATION, schema, down).orThrow();
        site.deploy(helm, MIGRATION.image("shop:2.0.0"), schema, down).orThrow();

        assertThat(actions(plan(helm, "rollback", "shop")))
                .isEqualTo(Map.of("migrate", "recreate", "schema", "skip", "down", "hook"));
        assertThat(plan(helm, "rollback", "shop", "7").exit()).isEqualTo(1);
        site.helm(helm).ok("rollback", "shop");
        site.awaitEnd("migrate");
        assertThat(site.ran()).containsExactlyInAnyOrder("1.1.1", "1.0.0", "2.0.0", "1.0.0", "down");

        Result uninstall = plan(helm, "uninstall", "shop");
        assertThat(actions(uninstall)).isEqualTo(Map.of("migrate", "remove", "schema", "hook", "down", "idle"));
        assertThat(uninstall.stdout()).contains("Helm uninstalls the release.");
        site.helm(helm).ok("uninstall", "shop");
        assertThat(site.ran()).hasSize(6).endsWith("1.1.1");
    }

    @ParameterizedTest
    @EnumSource(names = {"HELM_3", "HELM_4"})
    void itFailsWhereHelmDoes(Deployer helm) {
        JobBuilder guarded = JobBuilder.job().setting("guard-delete", "true");
        site.deploy(helm, guarded, named(JobBuilder.job(), "left").annotated("helm.sh/resource-policy", "keep"))
                .orThrow();
        site.deploy(helm, guarded).orThrow();

        assertThat(plan(helm, "rollback", "shop").exit())
                .isEqualTo(site.helm(helm).run("rollback", "shop").exit());
        assertThat(actions(plan(helm, "uninstall", "shop"))).containsEntry("migrate", "refuse");
        assertThat(site.helm(helm).run("uninstall", "shop").succeeded()).isFalse();
    }

    private Result plan(Deployer helm, String... command) {
        String program =
                (helm == Deployer.HELM_3 ? Tool.HELM_3 : Tool.HELM_4).path().toString();
        return site.rejob(Stream.concat(Stream.of("helm", "--helm", program, "-o", "json"), Stream.of(command))
                .toArray(String[]::new));
    }

    private static Map<String, String> actions(Result plan) {
        assertThat(plan.exit()).as(plan.output()).isLessThan(2);
        return Trees.list(plan.json().path("jobs")).stream()
                .collect(Collectors.toMap(
                        job -> job.path("name").asText(),
                        job -> job.path("action").asText()));
    }
}
