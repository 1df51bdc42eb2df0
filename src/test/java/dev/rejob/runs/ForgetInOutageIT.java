package dev.rejob.runs;

import static dev.rejob.runs.Surroundings.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.sandbox.Sandbox;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(20)
class ForgetInOutageIT {
    @Test
    void aJobThatRejobHadNotSeenYetIsForgottenToo() {
        JobBuilder job =
                RunSite.job("when-changed").setting("run-key", "migrate").image("shop:1.0.0");
        try (Sandbox sandbox = Sandbox.builder().singleProcess().start();
                RunSite site = new RunSite(sandbox.namespace())) {
            site.again(named(job, "m-1"));
            site.awaitOutcome("Succeeded");
            site.delete("m-1");
            sandbox.controller().kill();
            site.again(named(job, "m-2"));

            site.rejob("forget", "migrate").orThrow();
            sandbox.start();
            site.again(named(job, "m-3"));

            assertThat(site.ran()).hasSize(3);
        }
    }
}
