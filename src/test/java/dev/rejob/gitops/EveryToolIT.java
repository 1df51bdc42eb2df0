package dev.rejob.gitops;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What must be true of the database, whichever of the tools deploys. */
@Tag("gitops")
@Execution(ExecutionMode.CONCURRENT)
class EveryToolIT {
    private static final JobBuilder JOB = JobBuilder.job().image("shop:1.0.0");

    private final Namespace namespace = Sandbox.shared().namespace();

    @AutoClose
    private final BusyKubelet kubelet = new BusyKubelet(namespace);

    @ParameterizedTest
    @EnumSource
    void aRejectionCanBeReadAndForceOverridesItButNotProtect(GitOpsDriver tool) {
        deploy(tool, JOB);

        Result rejected = tool.deploy(namespace, JOB.image("shop:2.0.0"));
        assertThat(rejected.succeeded()).isFalse();
        assertThat(rejected.output()).contains("shop:1.0.0 -> shop:2.0.0", "on-change");

        JobBuilder guarded = JOB.onChange("protect").image("shop:2.0.0");
        assertThat(tool.force(namespace, JOB.image("shop:2.0.0")).succeeded()).isEqualTo(tool != GitOpsDriver.KPT);
        settle();
        deploy(tool, tool == GitOpsDriver.KPT ? guarded.image("shop:1.0.0") : guarded);
        assertThat(tool.force(namespace, guarded.image("shop:3.0.0")).succeeded())
                .isFalse();
        assertThat(ran()).isEqualTo(tool == GitOpsDriver.KPT ? "1.0.0" : "1.0.0 2.0.0");
    }

    @ParameterizedTest
    @EnumSource
    void aFailedMigrationFailsTheDeployAndItsFixRunsOnce(GitOpsDriver tool) {
        JobBuilder job = JOB.onChange("recreate");
        deploy(tool, job);

        Result failed = tool.deploy(namespace, job.image("shop:bad"));
        // kpt's wait ends when a Job has started.
        assertThat(failed.succeeded() && tool != GitOpsDriver.KPT)
                .as(failed.output())
                .isFalse();
        settle();
        deploy(tool, job.image("shop:2.0.0"));

        assertSteady(tool, job.image("shop:2.0.0"), "1.0.0 bad 2.0.0");
    }

    @ParameterizedTest
    @EnumSource
    void aKeptJobStays(GitOpsDriver tool) {
        JobBuilder job = JOB.onChange("keep").metadata("{name: seed}");
        deploy(tool, job);
        deploy(tool, job.image("shop:2.0.0"));

        assertSteady(tool, job.image("shop:2.0.0"), "1.0.0");
    }

    @ParameterizedTest
    @EnumSource
    void aJobThatWasPrunedComesBackSkipped(GitOpsDriver tool) {
        JobBuilder job = JOB.setting("run", "when-changed").spec("{completions: 2}");
        String other = "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}";
        deploy(tool, job, other);
        deploy(tool, other);
        assertThat(namespace.api().list(namespace.jobsPath())).isEmpty();
        deploy(tool, job, other);

        assertThat(tool.reconcileOn(namespace, job, other)).doesNotContain("OutOfSync", "configured");
        assertThat(ran()).isEqualTo("1.0.0 1.0.0");
    }

    static Stream<Arguments> toolsAndModes() {
        return Stream.of(GitOpsDriver.values())
                .flatMap(tool -> Stream.of(
                        Arguments.of(tool, "when-changed", "1.0.0 2.0.0"), Arguments.of(tool, "once", "1.0.0")));
    }

    @ParameterizedTest
    @MethodSource("toolsAndModes")
    void aJobThatItsTtlRemovesRunsOnlyAsItsSettingSays(GitOpsDriver tool, String run, String runs) {
        JobBuilder job = JOB.setting("run", run).spec("{ttlSecondsAfterFinished: 6}");
        deploy(tool, job);
        Wait.until("the TTL", () -> namespace.api().list(namespace.jobsPath()).isEmpty());
        deploy(tool, job);
        assertThat(ran()).isEqualTo("1.0.0");
        deploy(tool, job.image("shop:2.0.0"));

        // The other two wait in vain for a Job whose TTL ends in the middle of a deploy, with or without Rejob.
        if (tool == GitOpsDriver.FLUX || tool == GitOpsDriver.ARGO_CD) {
            tool.reconcileOn(namespace, job.image("shop:2.0.0"));
        }
        assertThat(ran()).isEqualTo(runs);
    }

    /** Each tool's nearest thing to a hook. kpt has none, and takes a name for each revision. */
    @ParameterizedTest
    @MethodSource("toolsAndModes")
    void soDoesAJobThatEachDeployCreatesAnew(GitOpsDriver tool, String run, String runs) {
        List<String> tags = List.of("1.0.0", "1.0.0", "2.0.0", "2.0.0");
        for (int i = 0; i < tags.size(); i++) {
            JobBuilder job = JOB.setting("run", run).image("shop:" + tags.get(i));
            deploy(
                    tool,
                    switch (tool) {
                        case ARGO_CD -> job.annotated("argocd.argoproj.io/hook", "PreSync");
                        case KAPP ->
                            job.annotated("kapp.k14s.io/update-strategy", "always-replace")
                                    .annotated("kapp.k14s.io/nonce", "");
                        case FLUX, KPT -> job.setting("run-key", "migrate").metadata("{name: migrate-" + i + "}");
                    });
        }
        assertThat(ran()).isEqualTo(runs);
    }

    private void assertSteady(GitOpsDriver tool, JobBuilder job, String runs) {
        String uid = namespace.uid(job.name());
        String told = tool.reconcileOn(namespace, job);

        assertThat(told).doesNotContain("OutOfSync", "Progressing", "Missing");
        assertThat(namespace.uid(job.name())).isEqualTo(uid);
        assertThat(ran()).isEqualTo(runs);
    }

    private void deploy(GitOpsDriver tool, Object... objects) {
        tool.deploy(namespace, objects).orThrow();
        // The others have waited for the new Job, or the count of pods falls short.
        if (tool == GitOpsDriver.KPT) {
            settle();
        }
    }

    private void settle() {
        Wait.until(
                "the Jobs to end",
                () -> namespace.api().list(namespace.jobsPath()).stream()
                        .allMatch(job -> new Job((ObjectNode) job).finishedAt().isPresent()));
    }

    private String ran() {
        return String.join(" ", kubelet.ran()).replace("shop:", "");
    }
}
