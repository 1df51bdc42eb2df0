package dev.rejob.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.JobBuilder;
import dev.rejob.core.job.Job;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The stand-in kubelet, while a swap or a TTL takes its Job away. */
class KubeletIT {
    private static final String NAME = JobBuilder.NAME;

    /** No controller writes its status, so a kubelet that waits for its end is still waiting when a test removes it. */
    private static final JobBuilder UNTENDED = JobBuilder.job().spec("{managedBy: example.com/nobody}");

    private final Namespace namespace = Sandbox.shared().namespace();
    private final Kubelet kubelet = namespace.kubelet();

    @Test
    void aJobThatIsRemovedAfterItsPodEndedIsNotWaitedFor() {
        CompletableFuture<Void> failing = failAnUntendedJob();

        namespace.api().delete(namespace.jobPath(NAME)).orThrow();

        assertThat(failing).succeedsWithin(Wait.LIMIT);
    }

    @Test
    void aJobThatTakesItsPlaceIsLeftAlone() {
        CompletableFuture<Void> failing = failAnUntendedJob();

        namespace.api().delete(namespace.jobPath(NAME)).orThrow();
        create(JobBuilder.job().image("shop:2"));

        assertThat(failing).succeedsWithin(Wait.LIMIT);
        kubelet.succeed(NAME);
        assertThat(new Job(namespace.job(NAME)).phase()).isEqualTo(Job.Phase.COMPLETE);
    }

    @Test
    void whileTheJobIsMissingAPodWithoutAnOwnerIsNotTakenForItsPod() {
        namespace.api().post(namespace.path("pods"), pod()).orThrow();
        CompletableFuture<Void> succeeding = inBackground(() -> kubelet.succeed(NAME));
        create(JobBuilder.job());

        assertThat(succeeding).succeedsWithin(Wait.LIMIT);
        assertThat(new Job(namespace.job(NAME)).phase()).isEqualTo(Job.Phase.COMPLETE);
        assertThat(phaseOfPod()).isEqualTo("Pending");
    }

    /** Returns once the pod has failed. */
    private CompletableFuture<Void> failAnUntendedJob() {
        ObjectNode pod = pod();
        pod.withArray("/metadata/ownerReferences")
                .addObject()
                .put("apiVersion", "batch/v1")
                .put("kind", "Job")
                .put("name", NAME)
                .set("uid", create(UNTENDED).at("/metadata/uid"));
        namespace.api().post(namespace.path("pods"), pod).orThrow();
        CompletableFuture<Void> failing = inBackground(() -> kubelet.fail(NAME, 1, ""));
        Wait.until("the pod to fail", () -> phaseOfPod().equals("Failed"));
        assertThat(failing).isNotDone();
        return failing;
    }

    private JsonNode create(JobBuilder job) {
        return namespace.api().post(namespace.jobsPath(), job.json()).orThrow();
    }

    private String phaseOfPod() {
        return namespace
                .api()
                .get(namespace.path("pods/by-hand"))
                .orThrow()
                .at("/status/phase")
                .asText();
    }

    private static ObjectNode pod() {
        return Trees.yaml("""
                metadata: {name: by-hand, labels: {batch.kubernetes.io/job-name: migrate}}
                spec: {restartPolicy: Never, containers: [{name: main, image: "shop:1"}]}
                """);
    }

    private static CompletableFuture<Void> inBackground(Runnable step) {
        return CompletableFuture.runAsync(step, task -> Children.daemon(task).start());
    }
}
