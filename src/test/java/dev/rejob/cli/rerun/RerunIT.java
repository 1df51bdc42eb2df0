package dev.rejob.cli.rerun;

import static dev.rejob.cli.Sample.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.cli.Cli;
import dev.rejob.cli.Sample;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.access.TlsFlags;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Requester;
import dev.rejob.core.run.RunResult;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Mutator;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code rerun --if-failed --wait}. */
class RerunIT {
    private final Namespace namespace = Sandbox.shared().namespace();

    @Test
    void retriesAFailureUntilItSucceedsAndThenDoesNothing() {
        namespace.apply(JOB.toString());
        namespace.kubelet().fail("migrate", 1, "");

        CompletableFuture<Result> second = rerun();
        namespace.kubelet().fail("migrate", 7, "no route to postgres://shop:" + Sample.PASSWORD + "@db/shop");
        assertThat(second.join().stderr())
                .contains(
                        "/migrate failed after",
                        "(BackoffLimitExceeded)",
                        "container migrate: exit code 7 (Error)\n    | no route to")
                .doesNotContain(Sample.PASSWORD);
        assertThat(second.join().exit()).isEqualTo(1);

        CompletableFuture<Result> third = rerun();
        namespace.kubelet().succeed("migrate");
        assertThat(third.join().orThrow().stdout()).containsSubsequence("runs again", "/migrate succeeded after");

        String uid = namespace.uid("migrate");
        assertThat(Cli.in(namespace, "rerun", "migrate", "--if-failed", "--wait")
                        .orThrow()
                        .stdout())
                .contains("has not failed (Complete)");
        assertThat(namespace.uid("migrate")).isEqualTo(uid);
    }

    @Test
    void aTimeoutLeavesTheRunAlone() {
        namespace.apply(JOB.toString());
        namespace.kubelet().stick("migrate");
        String uid = namespace.uid("migrate");

        Result result = Cli.in(namespace, "rerun", "migrate", "--if-failed", "--wait", "--timeout", "1s");

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.stdout()).containsPattern("s  pod migrate-\\w+ is stuck \\(ImagePullBackOff\\)");
        assertThat(result.stderr()).contains("has not finished after");
        assertThat(namespace.uid("migrate")).isEqualTo(uid);
        assertThat(Cli.in(namespace, "rerun", "migrate", "--timeout", "1s").stderr())
                .contains("needs --wait");
        assertThat(Cli.in(namespace, "rerun", "migrate", "--wait", "--timeout", "soon")
                        .stderr())
                .contains("such as 90s");
    }

    /** Rejob itself marks a Job, and counts a skipped one's pods, a moment after the deploy has returned. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"metadata":{"annotations":{"seen":"%d"}}} | 1  | true
            {"metadata":{"annotations":{"seen":"%d"}}} | 99 | false
            {"spec":{"activeDeadlineSeconds":60%d}}    | 1  | false
            """)
    void aPassingWriteDoesNotStopItUnlessItChangesTheSpec(String patch, int writes, boolean runs) {
        namespace.apply(JOB.toString());
        namespace.kubelet().succeed("migrate");
        String uid = namespace.uid("migrate");
        AtomicInteger written = new AtomicInteger();
        Result result;
        try (Mutator other = new Mutator(namespace, "CREATE", (job, request) -> {
            if (request.path("dryRun").asBoolean() && written.incrementAndGet() <= writes) {
                namespace
                        .api()
                        .patch(namespace.jobPath("migrate"), Api.MERGE_PATCH, patch.formatted(written.get()))
                        .orThrow();
            }
        })) {
            result = Cli.in(namespace, "rerun", "migrate");
        }

        assertThat(result.stdout() + result.stderr()).contains(runs ? "runs again" : "Someone else changed");
        assertThat(namespace.uid("migrate").equals(uid)).isEqualTo(!runs);
    }

    @ParameterizedTest
    @CsvSource({"0, Succeeded", "1, Failed"})
    void aJobThatItsTtlRemovedBetweenTwoLooksHasItsOutcome(int exitCode, RunResult.State outcome) throws Exception {
        try (Session session = session(namespace)) {
            FollowedJob followed = follow(session, JOB.with("/spec/ttlSecondsAfterFinished", "0"));
            finishAndVanish(exitCode);

            assertThat(followed.look()).isEqualTo(outcome);
            assertThat(followed.fate()).isEqualTo(FollowedJob.Fate.DELETED);
        }
    }

    @Test
    void aSuccessorsOutcomeIsNotTakenForItsOwn() throws Exception {
        try (Session session = session(namespace)) {
            FollowedJob followed = follow(session, JOB.onChange("recreate"));
            namespace.kubelet().awaitPod("migrate");
            namespace
                    .kubectl()
                    .stdin(JOB.onChange("recreate").image("shop:2").toString())
                    .ok("apply", "--server-side", "--force-conflicts", "-f", "-");
            namespace.kubelet().succeed("migrate");

            assertThat(followed.look()).isEqualTo(RunResult.State.Stopped);
            assertThat(followed.fate()).isEqualTo(FollowedJob.Fate.REPLACED);
        }
    }

    @Test
    void runMemoryStandsInForAJobThatIsGone() throws Exception {
        namespace.grant("team", "jobs", "get");
        try (Session session = session(namespace.as("team"))) {
            FollowedJob followed =
                    follow(session, JOB.setting("run", "when-changed").with("/spec/ttlSecondsAfterFinished", "0"));
            finishAndVanish(0);
            assertThat(followed.look()).isEqualTo(RunResult.State.Unknown);
        }
        Wait.until(
                "the success to be remembered",
                () -> Cli.in(namespace, "rerun", "migrate", "--if-failed")
                        .stdout()
                        .contains("its last run succeeded"));
        assertThat(Cli.in(namespace, "rerun", "other", "--if-failed").exit()).isEqualTo(1);
    }

    private FollowedJob follow(Session session, JobBuilder job) {
        FollowedJob followed = new FollowedJob(session, new Job((ObjectNode) namespace.apply(job.toString())));

        assertThat(followed.look()).isEqualTo(RunResult.State.Running);
        return followed;
    }

    private void finishAndVanish(int exitCode) {
        namespace.kubelet().exitPod(namespace.kubelet().awaitPod("migrate"), exitCode, "");
        Wait.until("the TTL", () -> !namespace.api().answers(namespace.jobPath("migrate")));
    }

    private static Session session(Namespace as) throws InputException {
        return Session.open(as.cluster().kubeconfig(), null, as.name(), Requester.NOBODY, TlsFlags.NONE);
    }

    /** Returns once the new Job exists. */
    private CompletableFuture<Result> rerun() {
        String old = namespace.uid("migrate");
        CompletableFuture<Result> command = CompletableFuture.supplyAsync(
                () -> Cli.in(namespace, "rerun", "migrate", "--if-failed", "--wait", "--timeout", "3m"),
                task -> new Thread(task).start());
        Wait.until(
                "a new Job",
                () -> command.isDone()
                        || !namespace
                                .api()
                                .get(namespace.jobPath("migrate"))
                                .json()
                                .at("/metadata/uid")
                                .asText(old)
                                .equals(old));
        assertThat(command).isNotDone();
        return command;
    }
}
