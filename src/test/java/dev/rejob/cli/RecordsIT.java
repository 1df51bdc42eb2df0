package dev.rejob.cli;

import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code history}, {@code restore} and {@code rerun}, on the records of real swaps. */
class RecordsIT {
    private static final JobBuilder RECREATE = JOB.onChange("recreate");

    private final Sandbox sandbox = Sandbox.shared();
    private final Namespace namespace = sandbox.namespace();

    @Test
    void historyKeepsHowAFailedRunEnded() {
        apply(RECREATE).orThrow();
        namespace.kubelet().succeed("migrate");
        apply(RECREATE.image("shop:2")).orThrow();
        namespace
                .kubelet()
                .fail(
                        "migrate",
                        3,
                        "cannot reach postgres://shop:" + Sample.PASSWORD + "@db/shop\n\u001b[31mgiving up");
        apply(RECREATE).orThrow();

        Result text = Cli.in(namespace, "history", "job/migrate").orThrow();
        JsonNode swaps =
                Cli.in(namespace, "history", "-o", "json").orThrow().json().path("swaps");

        assertThat(text.stdout())
                .containsSubsequence(
                        "Job " + namespace.name() + "/migrate was replaced by ",
                        "Cause: recreate (annotation)",
                        "\n  ~ container migrate: image shop:2 -> shop:1\n  The old run: Failed (BackoffLimitExceeded)",
                        "container migrate: exit code 3 (Error)\n      | cannot reach ***\n      | \\u001b[31mgiving up",
                        "\n  ~ container migrate: image shop:1 -> shop:2\n  The old run: Complete");
        assertThat(swaps).hasSize(2);
        assertThat(swaps.at("/0/oldRun/pods/0/exits/0/code").asInt()).isEqualTo(3);
        assertThat(swaps.at("/0/newUid").asText()).isEqualTo(namespace.uid("migrate"));
        assertThat(text.output() + swaps).doesNotContain(Sample.PASSWORD);
        assertThat(Cli.in(namespace.as("stranger"), "history").stderr())
                .contains("Secrets in namespace rejob, which you may not list");
    }

    @Test
    void restoreCanBringBackTheOldJobWithoutRunningIt() {
        apply(RECREATE).orThrow();
        namespace.kubelet().succeed("migrate");
        assertThat(Cli.in(namespace, "restore", "migrate").stderr()).contains("has no record");
        apply(RECREATE.image("shop:2")).orThrow();
        namespace.kubectl().ok("delete", "job", "migrate");

        Cli.in(namespace, "restore", "migrate", "--previous", "--suspend").orThrow();

        assertThat(image()).isEqualTo("shop:1");
        assertThat(new Job(namespace.job("migrate")).suspended()).isTrue();
    }

    @Test
    void rerunRunsAFinishedJobOnceMoreAndLeavesItToItsManifest() {
        apply(RECREATE).orThrow();
        namespace.kubelet().run("migrate");
        String first = namespace.uid("migrate");
        assertThat(Cli.in(namespace, "rerun", "migrate", "--force").stderr()).contains("It has not finished (Active).");
        namespace.kubelet().fail("migrate", 7, "");
        Cli.in(namespace, "rerun", "migrate", "--dry-run").orThrow();
        assertThat(namespace.uid("migrate")).isEqualTo(first);

        Cli.in(namespace, "rerun", "migrate").orThrow();

        String second = namespace.uid("migrate");
        assertThat(second).isNotEqualTo(first);
        namespace.kubelet().succeed("migrate");
        assertThat(Cli.in(namespace, "history").stdout())
                .contains("Cause: rejob rerun.", "exit code 7")
                .doesNotContain("\n  ~", "\n  -", "\n  +");
        apply(RECREATE).orThrow();
        assertThat(namespace.uid("migrate")).isEqualTo(second);
        apply(RECREATE.image("shop:2")).orThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"keep", "protect", "kepe"})
    void rerunRefusesARunOnceJobUnlessForced(String mode) {
        apply(JOB.onChange(mode)).orThrow();
        namespace.kubelet().succeed("migrate");
        String first = namespace.uid("migrate");

        Result refused = Cli.in(namespace, "rerun", "migrate");
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.stderr()).contains(mode, mode.equals("kepe") ? "Correct the setting" : "--force");
        assertThat(namespace.uid("migrate")).isEqualTo(first);

        Cli.in(namespace, "rerun", "migrate", "--force").orThrow();
        assertThat(namespace.uid("migrate")).isNotEqualTo(first);
    }

    @Test
    void rerunDeletesNothingThatItCouldNotPutBack() {
        apply(JOB).orThrow();
        namespace.kubelet().succeed("migrate");
        String first = namespace.uid("migrate");
        namespace.grant("team", "jobs,pods,secrets", "*");
        Namespace team = namespace.as("team");

        namespace.grant("no-secrets", "jobs,pods", "*");
        assertThat(Cli.in(namespace.as("no-secrets"), "rerun", "migrate").stderr())
                .contains("No Job is deleted without one");
        namespace
                .kubectl()
                .ok("patch", "job", "migrate", "-p", "{\"metadata\":{\"finalizers\":[\"example.com/hold\"]}}");
        assertThat(Cli.in(namespace, "rerun", "migrate", "--force").stderr())
                .contains("The finalizer example.com/hold");
        assertThat(namespace.uid("migrate")).isEqualTo(first);

        namespace.kubectl().ok("patch", "job", "migrate", "-p", "{\"metadata\":{\"finalizers\":null}}");
        Cli.in(team, "rerun", "migrate", "--force", "--record-namespace", namespace.name())
                .orThrow();
        assertThat(Cli.in(team, "history", "--record-namespace", namespace.name())
                        .stdout())
                .contains("was replaced by team");
    }

    private String image() {
        return namespace.job("migrate").at(Sample.CONTAINER + "/image").asText();
    }

    private Result apply(JobBuilder job) {
        return namespace.kubectl().stdin(job.toString()).run("apply", "--server-side", "-f", "-");
    }
}
