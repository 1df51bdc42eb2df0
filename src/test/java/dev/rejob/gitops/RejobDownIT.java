package dev.rejob.gitops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.BusyKubelet;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("gitops")
class RejobDownIT {
    private static final JobBuilder JOB = JobBuilder.job().image("shop:1.0.0");

    @AutoClose
    private static Sandbox sandbox;

    @BeforeAll
    static void installWithoutStarting() {
        sandbox = Sandbox.builder().install();
        Namespace probe = sandbox.namespace();
        Wait.until(
                "the guard",
                () -> !probe.api()
                        .post(
                                probe.jobsPath() + "?dryRun=All",
                                JOB.setting("run", "once").json())
                        .succeeded());
    }

    @ParameterizedTest
    @EnumSource
    void deploysGoOnAndNothingThatMustRunOnceRuns(GitOpsDriver tool) {
        Namespace namespace = sandbox.namespace();
        JobBuilder kept = JOB.onChange("keep");
        try (BusyKubelet kubelet = new BusyKubelet(namespace)) {
            tool.deploy(namespace, kept, JOB.setting("run", "when-changed").metadata("{name: schema}"))
                    .orThrow();
            Wait.until("both pods", () -> kubelet.ran().size() == 2);
            String uid = namespace.uid("migrate");

            assertThat(tool.force(namespace, kept.image("shop:2.0.0")).succeeded())
                    .isFalse();
            assertThat(tool.deploy(namespace, kept, JOB.setting("run", "once").metadata("{name: seed}"))
                            .succeeded())
                    .isFalse();

            assertThat(namespace.uid("migrate")).isEqualTo(uid);
            assertThat(kubelet.ran()).hasSize(2);
        }
    }
}
