package dev.rejob.runs;

import static dev.rejob.runs.Surroundings.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Namespace;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Sandbox;
import dev.rejob.sandbox.Wait;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** What Rejob makes of the Jobs that were created while it was down. */
@Order(20)
class JobsOfAnOutageIT {
    private static final JobBuilder JOB =
            RunSite.job("when-changed").setting("run-key", "migrate").image("shop:1.0.0");

    private static Sandbox sandbox;

    @BeforeAll
    static void start() {
        sandbox = Sandbox.builder().singleProcess().start();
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
                .contains("could not see how its last run ended");
        namespace.kubelet().succeed("m-3");
        assertThat(create(namespace, next, "m-4").json().at("/spec/completions").asText())
                .as("one run mends it")
                .isEqualTo("0");
    }

    private static Response create(Namespace namespace, JobBuilder job, String name) {
        Response response =
                namespace.api().post(namespace.jobsPath(), named(job, name).json());
        response.orThrow();
        return response;
    }
}
