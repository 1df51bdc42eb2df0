package dev.rejob.runs;

import static dev.rejob.runs.RunSite.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.LongTier;
import dev.rejob.core.job.Digest;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.SkipMark;
import dev.rejob.core.job.Stamp;
import dev.rejob.core.policy.Keys;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ways in which the memory of a key could come to differ from what really ran. */
class RunBookkeepingIT {
    private final Namespace namespace = Sandbox.shared().namespace();

    private Response create(JobBuilder job) {
        return namespace.api().post(namespace.jobsPath(), job.json());
    }

    private void delete(String name) {
        namespace
                .api()
                .delete(namespace.jobPath(name) + "?propagationPolicy=Background")
                .orThrow();
    }

    private static boolean skipped(Response created) {
        return SkipMark.on(new Job((ObjectNode) created.orThrow()));
    }

    @Test
    void anIndexedJobThatWasScaledDownIsNoRunOfItsFullSize() {
        Function<Integer, JobBuilder> sized = size -> job("when-changed")
                .spec("{completionMode: Indexed, completions: %d, parallelism: %1$d}".formatted(size));
        create(sized.apply(6).spec("{suspend: true}")).orThrow();
        namespace
                .api()
                .patch(
                        namespace.jobPath("migrate"),
                        Api.MERGE_PATCH,
                        "{\"spec\":{\"completions\":2,\"parallelism\":2,\"suspend\":false}}")
                .orThrow();
        namespace.kubelet().succeed("migrate");
        delete("migrate");

        assertThat(skipped(namespace
                        .api()
                        .post(
                                namespace.jobsPath() + "?dryRun=All",
                                sized.apply(2).json())))
                .isTrue();
        assertThat(skipped(create(sized.apply(6)))).isFalse();
    }

    @Test
    void aSecretThatChangesBeforeThePodStartsIsNotTakenForTheOldOne() {
        JobBuilder job = job("when-changed").container("{envFrom: [{secretRef: {name: db}}]}");
        Consumer<String> database = host -> namespace.apply(
                "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {HOST: " + host + "}}");
        database.accept("old");
        create(job).orThrow();
        database.accept("new");
        namespace.kubelet().succeed("migrate");
        delete("migrate");
        database.accept("old");

        assertThat(create(job).warnings()).singleElement().asString().contains("secret/db has changed");
    }

    @Test
    void aTokenAsksForItsRunUntilOneHasSucceeded() {
        create(job("once")).orThrow();
        namespace.kubelet().succeed("migrate");
        delete("migrate");
        JobBuilder again = job("once").setting("rerun", "2");

        create(again).orThrow();
        namespace.kubelet().awaitPod("migrate");
        delete("migrate");
        assertThat(skipped(once(again)))
                .as("after a Job whose pod never started")
                .isFalse();
        namespace.kubelet().fail("migrate", 1, "");
        delete("migrate");
        assertThat(skipped(once(again.image("shop:2")))).as("after a failure").isFalse();
        namespace.kubelet().succeed("migrate");
        delete("migrate");
        assertThat(skipped(once(again.image("shop:2")))).isTrue();
    }

    /** As a client does, which comes back after a 429. */
    private Response once(JobBuilder job) {
        AtomicReference<Response> last = new AtomicReference<>();
        Wait.until("its turn", () -> last.updateAndGet(earlier -> create(job)).status() != 429);
        return last.get();
    }

    @Test
    void twoOnceJobsWhoseSelectorsHaveOnlyExpressionsDoNotOverlap() {
        Function<String, JobBuilder> revision = name -> job("once")
                .setting("run-key", "k")
                .metadata("{name: " + name + "}")
                .podMetadata("{labels: {run: " + name + "}}")
                .spec("{manualSelector: true, selector: {matchExpressions: [{key: run, operator: In, values: [" + name
                        + "]}]}}");
        create(revision.apply("m-1")).orThrow();
        namespace
                .kubelet()
                .runPod(Wait.forValue(
                        "its pod",
                        () -> namespace.api().list(namespace.path("pods")).stream()
                                .findFirst()));

        Response second = create(revision.apply("m-2"));

        assertThat(second.status()).isEqualTo(429);
        assertThat(second.message()).contains("m-1", "is still running");
    }

    @ParameterizedTest
    @CsvSource({
        "when-changed, 10, 201, 2",
        "when-changed, 400, 201, 2",
        "when-changed, 1100, 201, 1",
        "once, 1100, 201, 1",
        "once, 400, 403, 1"
    })
    void aJobWhoseAnnotationsAreNearTheirLimitIsDeployedTwiceOrToldWhyNot(String run, int room, int status, int runs) {
        JobBuilder job = job(run).annotated("a", "x".repeat(256 * 1024 - Keys.RUN.length() - run.length() - 1 - room));
        try (RunSite site = new RunSite(namespace)) {
            site.again(job);
            site.delete("migrate");

            Response second = site.create(job);

            assertThat(second.status()).as(second.message()).isEqualTo(status);
            assertThat(second.message()).contains(status == 403 ? "too near their limit" : "");
            assertThat(site.ran()).hasSize(runs);
        }
    }

    @Test
    void aKeptJobWhoseAnnotationsAreAtTheirLimitIsStillKept() {
        JobBuilder job = JobBuilder.job("keep").annotated("a", "x".repeat(256 * 1024 - 30));
        create(job).orThrow();
        namespace.kubelet().succeed("migrate");

        Response update = namespace
                .api()
                .patch(
                        namespace.jobPath("migrate"),
                        Api.STRATEGIC_PATCH,
                        job.image("shop:2").json());

        assertThat(update.status()).as(update.message()).isEqualTo(200);
    }

    @Test
    void aPodThatWasLeftBehindAndNeverScheduledMakesWayForItsFix() {
        create(job("once")).orThrow();
        String orphan =
                namespace.kubelet().awaitPod("migrate").at("/metadata/name").asText();
        namespace.kubectl().ok("delete", "job", "migrate", "--cascade=orphan");
        // With its finalizer the pod would outlast Rejob's delete.
        Wait.until(
                "the Job controller to let go of the pod",
                () -> namespace
                        .api()
                        .get(namespace.path("pods/" + orphan))
                        .orThrow()
                        .at("/metadata/finalizers")
                        .isEmpty());

        assertThat(skipped(once(job("once").image("shop:2")))).isFalse();
        assertThat(namespace.api().answers(namespace.path("pods") + "/" + orphan))
                .isFalse();
    }

    @Test
    void forgetHoldsHoweverManyOldJobsAreStillThere() {
        Function<Integer, JobBuilder> revision =
                n -> JobBuilder.job().setting("run-key", "k").metadata("{name: m-" + n + "}");
        try (RunSite site = new RunSite(namespace)) {
            // The three oldest come last in a list, when ten newer ones have filled the JobRun.
            IntStream.of(7, 8, 9).forEach(n -> site.create(revision.apply(n)).orThrow());
            Wait.sleep(Duration.ofSeconds(2));
            IntStream.of(1, 2, 3, 4, 5, 6, 10, 11, 12, 13)
                    .forEach(n -> site.create(revision.apply(n)).orThrow());
            namespace.label(Keys.RUN, "once");
            Wait.until(
                    "every Job to be tied to the memory",
                    () -> IntStream.rangeClosed(1, 13)
                            .allMatch(n ->
                                    Stamp.on(new Job(namespace.job("m-" + n))).isPresent()));

            namespace.kubectl().ok("delete", "jobrun", "k");
            site.create(revision.apply(14)).orThrow();

            assertThat(site.ran()).hasSize(14);
        }
    }

    @Test
    void restoreDoesNotRepeatAOnceJobThatHasSucceededSinceItsSwapBrokeOff() {
        try (RunSite site = new RunSite(namespace)) {
            site.deploy(RunSite.Deployer.APPLY, job("once").image("shop:bad1")).orThrow();
            site.deploy(RunSite.Deployer.APPLY, job("once").image("shop:2")).orThrow();
            delete("migrate");
            new Namespace(namespace.cluster(), Sandbox.NAMESPACE)
                    .kubectl()
                    .ok(
                            "label",
                            "secrets",
                            "--overwrite",
                            "rejob.dev/state=dismissed",
                            "-l",
                            "rejob.dev/record=v1,rejob.dev/job=" + Digest.of(namespace.name() + "/migrate"));

            assertThat(site.rejob("restore", "migrate").stderr()).contains("meant to run once", "--force");
            assertThat(site.ran()).containsExactly("bad1", "2");
        }
    }

    @Test
    @LongTier
    void aFullJobRunQuotaElsewhereDoesNotTurnARefusedCreateIntoARun() {
        namespace.apply(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {count/jobruns.rejob.dev: '0'}}}");
        create(job("when-changed")).orThrow();
        Namespace other = Sandbox.shared().namespace();
        assertThat(other.api()
                        .post(
                                other.jobsPath(),
                                job("once").pod("{restartPolicy: Always}").json())
                        .status())
                .isEqualTo(422);
        Wait.until(
                "Rejob to give up on the JobRun",
                () -> Sandbox.shared().logs().contains("the Job " + namespace.name() + "/migrate"));

        assertThat(other.api().post(other.jobsPath(), job("once").json()).status())
                .isEqualTo(201);
    }

    @Test
    void aJobThatASwapCreatesIsTiedToItsMemoryAtOnceSoThatForgettingHoldsBehindABacklog() {
        Namespace quiet = Sandbox.shared().namespace();
        JobBuilder job = RunSite.job("when-changed");
        quiet.apply(job.text());
        quiet.kubelet().succeed("migrate");

        Job swapped = new Job((ObjectNode) quiet.apply(job.image("shop:2").text()));

        String memory = quiet.api()
                .get("/apis/rejob.dev/v1/namespaces/" + quiet.name() + "/jobruns/migrate")
                .orThrow()
                .at("/spec/id")
                .asText();
        assertThat(Stamp.on(swapped).map(Stamp::memory)).contains(memory);
    }
}
