package dev.rejob.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.runs.RunSite.Deployer;
import dev.rejob.sandbox.Command;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The same deploys of a named hook, enforced and in audit. */
@LongTier
class AuditedCreatesIT {
    private static final JobBuilder HOOK = RunSite.job("when-changed")
            .image("shop:1.0.0")
            .container("{envFrom: [{configMapRef: {name: sql}}]}")
            .annotated("helm.sh/hook", "pre-install,pre-upgrade")
            .edit(job -> job.withObject("/metadata/labels").put("release", "shop"));

    private record Step(JobBuilder hook, String sql, String verdict, String reason) {}

    @Test
    void theDeployAndRejobHelmGiveTheVerdictAndReasonOfEnforcing() {
        JobBuilder next = HOOK.image("shop:2.0.0");
        List<Step> steps = List.of(
                new Step(HOOK, "a", "run", "Rejob knows of no earlier run."),
                new Step(HOOK, "a", "be skipped", "with the same inputs"),
                new Step(next, "a", "run", "image shop:1.0.0 -> shop:2.0.0"),
                new Step(next, "b", "run", "The content of configmap/sql has changed"),
                new Step(next, "b", "be skipped", "with the same inputs"),
                new Step(next.setting("rerun", "1"), "b", "run", "It has a new rejob.dev/rerun token."),
                new Step(next.setting("run", "once"), "b", "be skipped", "The run of Job"));
        try (Sandbox auditing =
                        Sandbox.builder().singleProcess().set("audit=true").start();
                RunSite audited = new RunSite(auditing.namespace());
                RunSite enforced = new RunSite(Sandbox.shared().namespace())) {
            Stream.of(audited, enforced).forEach(site -> site.namespace.apply(Neighbours.service("db")));
            for (Step step : steps) {
                Stream.of(audited, enforced)
                        .forEach(site -> site.namespace.apply(
                                "{apiVersion: v1, kind: ConfigMap, metadata: {name: sql}, data: {a: " + step.sql()
                                        + "}}"));
                int before = enforced.ran().size();
                String warning =
                        enforced.deploy(Deployer.HELM_3, step.hook()).orThrow().stderr();
                assertThat(enforced.ran())
                        .as(warning)
                        .hasSize(before + (step.verdict().equals("run") ? 1 : 0));
                Wait.until(
                        "the reason",
                        () -> enforced.jobRun("migrate")
                                .json()
                                .at(
                                        step.verdict().equals("run")
                                                ? "/spec/runs/0/request/occasion/reason"
                                                : "/spec/skips/recent/0/note")
                                .asText()
                                .contains(step.reason()));

                Command upgrade = audited.upgrade(Deployer.HELM_3, step.hook());
                List<String> words = upgrade.words();
                assertThat(audited.namespace
                                .cluster()
                                .rejob()
                                .env("HELM_BIN", words.get(0))
                                .with("helm")
                                .with(words.subList(1, words.size()))
                                .ok()
                                .stdout())
                        .contains("Audit: Job \"migrate\" would " + step.verdict(), step.reason());
                assertThat(upgrade.ok().stderr()).contains("audit: Job", "would " + step.verdict(), step.reason());
            }
            assertThat(audited.ran()).hasSameSizeAs(steps);
            audited.awaitOutcome("Succeeded");
            assertThat(audited.rejob("why", "migrate").stdout()).contains("was only audited");
        }
    }
}
