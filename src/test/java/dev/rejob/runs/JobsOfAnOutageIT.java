package dev.rejob.runs;

import static dev.rejob.runs.Neighbours.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** What Rejob makes of the Jobs that were created while it was down, and what it tidies away when it starts. */
@Order(20)
class JobsOfAnOutageIT {
    private static final JobBuilder JOB =
            RunSite.job("when-changed").setting("run-key", "migrate").image("shop:1.0.0");

    private static Sandbox sandbox;

    @BeforeAll
    static void start() {
        sandbox = Sandbox.builder().singleProcess().set("history.maxAge=1s").start();
    }

    @AfterAll
    static void stop() {
        sandbox.close();
    }

    @Test
    void aJobThatRejobHadNotSeenYetIsForgottenToo() {
        try (RunSite site = new RunSite(sandbox.namespace())) {
            site.again(named(JOB, "m-1"));
            site.awaitOutcome("Succeeded");
            site.delete("m-1");
            sandbox.controller().kill();
            site.again(named(JOB, "m-2"));

            site.rejob("forget", "migrate").orThrow();
            sandbox.start();
            site.again(named(JOB, "m-3"));

            assertThat(site.ran()).hasSize(3);
        }
    }

    /** The old version's pod is the last to write to the database, so the new version's success proves nothing. */
    @Test
    void aPodThatOutlastsItsJobAndTheNextOneEndsTheProof() {
        Namespace namespace = sandbox.namespace();
        JobBuilder next = JOB.image("shop:2.0.0");
        sandbox.controller().kill();
        create(namespace, JOB, "m-1");
        namespace.kubelet().run("m-1");
        namespace.kubectl().ok("delete", "job", "m-1");
        create(namespace, next, "m-2");
        namespace.kubelet().succeed("m-2");
        Wait.until("the old pod to be told to stop", () -> namespace.kubelet().finishTerminating() > 0);
        sandbox.start();

        assertThat(create(namespace, next, "m-3").warnings())
                .singleElement()
                .asString()
                .contains("has not followed Jobs without a gap");
        namespace.kubelet().succeed("m-3");
        assertThat(create(namespace, next, "m-4").json().at("/spec/completions").asText())
                .as("one run mends it")
                .isEqualTo("0");
    }

    @Test
    void soDoesOneThatOutlastsTheFirstRunAfterTheOutage() {
        Namespace namespace = sandbox.namespace();
        JobBuilder next = JOB.image("shop:2.0.0");
        sandbox.controller().kill();
        create(namespace, JOB, "m-1");
        namespace.kubelet().run("m-1");
        namespace.kubectl().ok("delete", "job", "m-1", "--cascade=orphan");
        sandbox.start();
        create(namespace, next, "m-2");
        namespace.kubelet().succeed("m-2");

        assertThat(create(namespace, next, "m-3").warnings())
                .singleElement()
                .asString()
                .contains("may have outlasted its last run");
    }

    @Test
    void aDeployWhoseRetryGotInDuringTheOutageCanBeRolledBackToAtOnce() {
        Namespace namespace = sandbox.namespace();
        JobBuilder second = JOB.image("shop:2.0.0");
        create(namespace, JOB, "m-1");
        namespace.kubelet().run("m-1");
        Response firstTry =
                namespace.api().post(namespace.jobsPath(), named(second, "m-2").json());
        assertThat(firstTry.status()).isEqualTo(429);
        namespace.kubelet().succeed("m-1");
        sandbox.controller().kill();
        create(namespace, second, "m-2");
        namespace.kubelet().succeed("m-2");
        sandbox.start();
        create(namespace, JOB.image("shop:3.0.0"), "m-3");
        namespace.kubelet().succeed("m-3");
        namespace.kubectl().ok("delete", "job", "m-2");

        Response rollback = create(namespace, second, "m-2");

        assertThat(rollback.warnings()).singleElement().asString().contains("\"m-2\" runs");
    }

    @Test
    void case44TheJobRunsOfNamesThatWereUsedOnceExpireUnlessAPodOrAOnceJobNeedsThem() {
        Namespace namespace = sandbox.namespace("ci", Map.of("rejob.dev/run", "when-changed"));
        String jobRuns = "/apis/rejob.dev/v1/namespaces/" + namespace.name() + "/jobruns";
        Supplier<List<String>> keys = () -> namespace.api().list(jobRuns).stream()
                .map(run -> run.at("/spec/key").asText())
                .toList();
        try (RunSite site = new RunSite(namespace)) {
            Stream.of("ci-1-setup", "ci-2-setup", "again-setup", "again-setup", "awaited-setup", "now-once-init")
                    .forEach(name -> site.again(named(JobBuilder.job(), name)));
            site.again(named(JobBuilder.job().image("server:1"), "deployed-setup"));
            site.again(named(RunSite.job("once"), "init"));
            Stream.of("ci-1-setup", "again-setup", "awaited-setup", "deployed-setup", "init", "now-once-init")
                    .forEach(site::delete);
            namespace.apply(Neighbours.deployment(
                    "web", "{}", "{initContainers: [{name: wait, image: 'rejob:1', args: [wait, awaited-setup]}]}"));
            Wait.until(
                    "every outcome",
                    () -> namespace
                                    .api()
                                    .list(jobRuns + "?labelSelector=rejob.dev/state!=open")
                                    .size()
                            == 7);
        }
        sandbox.addRules("[{match: {names: [now-once-init]}, run: once}]");
        sandbox.controller().kill();
        sandbox.start();

        Wait.until("one to expire", () -> keys.get().size() < 7);
        assertThat(keys.get())
                .containsExactlyInAnyOrder(
                        "ci-2-setup", "again-setup", "awaited-setup", "deployed-setup", "init", "now-once-init");
    }

    private static Response create(Namespace namespace, JobBuilder job, String name) {
        Response response =
                namespace.api().post(namespace.jobsPath(), named(job, name).json());
        response.orThrow();
        return response;
    }
}
