package dev.rejob.runs;

import static dev.rejob.runs.Neighbours.named;
import static dev.rejob.runs.Neighbours.rejob;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.cli.Cli;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a developer can find out and do with the built-in roles alone, and without reading Rejob's policy. */
class DeveloperCommandsIT {
    private static final JobBuilder MIGRATION = RunSite.job("when-changed").image("shop:1.0.0");

    private final Namespace namespace = Sandbox.shared().namespace();
    private final RunSite site = new RunSite(namespace);

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void whyTellsOfARunAndOfASkipThoughTheJobsAreGone() {
        Namespace viewer = as("view");
        JobBuilder job = MIGRATION.setting("run-key", "m");
        site.again(named(job, "m-1"));
        site.again(named(job, "m-2").image("shop:2.0.0"));
        site.again(named(job, "m-3").image("shop:2.0.0"));
        List.of("m-1", "m-2", "m-3").forEach(site::delete);
        Wait.until(
                "the skip to be recorded",
                () -> site.jobRun("m").json().at("/spec/skips/count").asInt() == 1);

        assertThat(rejob(viewer, "why", "m-2").orThrow().stdout())
                .contains("/m-2 ran for", "run: when-changed (annotation)", "shop:1.0.0 -> shop:2.0.0")
                .doesNotContain("skipped");
        for (String name : List.of("m-3", "job/m-3", "m")) {
            assertThat(rejob(viewer, "why", name).orThrow().stdout())
                    .containsSubsequence(
                            "/m-3 was skipped",
                            "Policy: run: when-changed (annotation)",
                            "The run of Job \"m-2\"",
                            "/m-2 ran for");
        }
        JsonNode skips = rejob(viewer, "history", "-o", "json").orThrow().json().path("skips");
        assertThat(skips.findValuesAsText("name")).containsExactly("m-3");
        assertThat(rejob(viewer, "history").stdout()).contains("/m-3 was skipped");
        assertThat(rejob(viewer, "why", "other").exit()).isEqualTo(1);
    }

    @Test
    void whyTellsOfARefusalAndNoCommandShowsAGuessedPolicy() {
        Sandbox.shared()
                .addRules("- {name: %1$s, match: {namespaces: %1$s}, onChange: protect}".formatted(namespace.name()));
        Namespace viewer = as("view");
        site.deploy(Deployer.APPLY, JobBuilder.job()).orThrow();
        String changed = JobBuilder.job().image("shop:2").text();

        for (Result told : List.of(
                rejob(viewer, "why", "migrate"), rejob(viewer, "scan"), Cli.piped(viewer, changed, "check", "-"))) {
            assertThat(told.stdout()).contains("migrate").doesNotContainPattern("reject +default|\\(default\\)");
        }
        assertThat(rejob(viewer, "scan", "-o", "json")
                        .json()
                        .at("/jobs/0/policy/guessed")
                        .asBoolean())
                .isTrue();

        assertThat(namespace.kubectl().stdin(changed).run("apply", "-f", "-").succeeded())
                .isFalse();
        Wait.until("the Event", () -> rejob(viewer, "why", "migrate").stdout().contains("was refused"));
        assertThat(rejob(viewer, "why", "migrate").stdout()).contains("protect (rule \"" + namespace.name(), "shop:2");
    }

    @Test
    void theEditRoleRerunsWithoutFlagsButNotAgainstARuleThatItCannotRead() {
        Sandbox.shared()
                .addRules("- {name: %1$s, match: {namespaces: %1$s, names: seed}, onChange: keep}"
                        .formatted(namespace.name()));
        Namespace developer = as("edit");
        site.again(MIGRATION);
        site.again(named(JobBuilder.job(), "seed").image("shop:seed"));

        assertThat(rejob(developer, "rerun", "migrate", "--wait").orThrow().stderr())
                .isEmpty();
        Result refused = rejob(developer, "rerun", "seed");

        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.stderr()).contains("keep (rule \"" + namespace.name(), "--force");
        assertThat(site.ran()).containsExactly("1.0.0", "seed", "1.0.0");
        assertThat(namespace.api().list(namespace.path("secrets"))).isEmpty();
    }

    @Test
    void aReleaseIsForgottenAfterItsUninstallAndNoOtherKeyWithIt() {
        Namespace developer = as("edit");
        site.deploy(Deployer.HELM_3, MIGRATION.annotated("helm.sh/hook", "pre-install"), named(MIGRATION, "seed"))
                .orThrow();
        site.again(named(MIGRATION, "by-hand"));
        site.helm(Deployer.HELM_3).ok("uninstall", "shop");

        assertThat(rejob(developer, "forget", "--release", "other").exit()).isEqualTo(1);
        assertThat(rejob(developer, "forget", "migrate", "--all").exit()).isEqualTo(2);
        rejob(developer, "forget", "--all", "--dry-run").orThrow();
        rejob(developer, "forget", "--release", "shop").orThrow();
        assertThat(keys()).containsExactly("by-hand");

        rejob(developer, "forget", "--all").orThrow();
        site.again(named(MIGRATION, "by-hand"));
        assertThat(site.ran()).hasSize(4);
    }

    private List<String> keys() {
        return namespace.api().list("/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/jobruns").stream()
                .map(run -> run.at("/spec/key").asText())
                .toList();
    }

    private Namespace as(String role) {
        return new Namespace(site.as(role), namespace.name());
    }
}
