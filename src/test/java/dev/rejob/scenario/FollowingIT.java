package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** A client that waits for the Job must see the new one's end, not the old one's Complete. */
class FollowingIT {
    @TestFactory
    Stream<DynamicTest> helmWaitsForTheNewJob() {
        return SideBySide.each(Stream.of(Client.HELM_3, Client.HELM_4), helm -> {
            JobBuilder manifest = JobBuilder.job("recreate");
            Site site = Site.completed(helm, manifest);

            // Helm 3 takes a failed Job for a passing fault, and looks again for a minute.
            String timeout = helm == Client.HELM_3 ? "--timeout=12s" : "--timeout=90s";
            var failing =
                    helm.command(site.namespace, manifest.image("shop:2")).async("--wait", "--wait-for-jobs", timeout);
            Wait.until("the new Job", () -> site.events("Recreated").findAny().isPresent());
            site.kubelet.fail(JobBuilder.NAME, 3, "no such column");
            assertThat(failing.join().succeeded()).isFalse();
            assertThat(failing.join().stderr()).contains("was replaced", "UPGRADE FAILED");

            var passing = helm.command(site.namespace, manifest.image("shop:3"))
                    .async("--wait", "--wait-for-jobs", "--timeout=90s");
            Wait.until("the next Job", () -> site.events("Recreated").count() == 2);
            site.kubelet.run(JobBuilder.NAME);
            // Helm 3 looks every two seconds.
            assertThat(passing).failsWithin(Duration.ofSeconds(5)).withThrowableOfType(TimeoutException.class);
            site.kubelet.succeed(JobBuilder.NAME);
            assertThat(passing.join().succeeded()).isTrue();
        });
    }

    @Test
    void kubectlWaitFollowsTheNewJob() {
        Site site = Site.completed(Client.APPLY, JobBuilder.job("recreate"));
        site.apply(JobBuilder.job("recreate").image("shop:2")).orThrow();

        var complete =
                site.namespace.kubectl().async("wait", "--for=condition=Complete", "--timeout=3s", "job/migrate");
        site.kubelet.fail(JobBuilder.NAME, 1, "");

        assertThat(complete.join().stderr()).contains("timed out");
        assertThat(site.namespace
                        .kubectl()
                        .run("wait", "--for=condition=Failed", "job/migrate")
                        .exit())
                .isZero();
    }
}
