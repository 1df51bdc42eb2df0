package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.core.job.Markers;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Result;
import dev.rejob.sandbox.Wait;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Old and new pods never run at the same time. */
@Order(6)
class RunningIT {
    private static final JobBuilder RECREATE = JobBuilder.job("recreate");
    private static final JobBuilder INTERRUPT =
            RECREATE.setting("when-running", "interrupt").pod("{terminationGracePeriodSeconds: 1}");

    private static Site running(Client client, JobBuilder manifest) {
        Site site = new Site().queue(client, manifest);
        site.kubelet.run(JobBuilder.NAME);
        Wait.until(
                "the Job to count its pod",
                () -> site.job().status().path("ready").asInt() == 1);
        return site;
    }

    /** Each of these takes many seconds of the clients' retries, so they run together. */
    @TestFactory
    Stream<DynamicTest> withRealClients() {
        Map<String, Runnable> scenarios = new LinkedHashMap<>();
        scenarios.put("an interrupted Job is resumed if the client gives up", RunningIT::resumesIfTheClientGivesUp);
        Stream.of(Client.APPLY, Client.HELM_3, Client.HELM_4)
                .forEach(client -> scenarios.put(client + " waits", () -> waits(client)));
        Stream.of(Client.APPLY, Client.APPLY_SERVER_SIDE, Client.REPLACE, Client.HELM_3, Client.HELM_4)
                .forEach(client -> scenarios.put(client + " interrupts", () -> interrupts(client)));
        scenarios.put("a crash loop is stopped, and not waited for", RunningIT::crashLoop);
        scenarios.put(
                "an interruption ends in a swap where the server would take the change",
                RunningIT::interruptsALegalChange);
        return SideBySide.each(
                scenarios.keySet().stream(), name -> scenarios.get(name).run());
    }

    private static void waits(Client client) {
        Site site = running(client, RECREATE);

        var deploy = client.command(site.namespace, RECREATE.image("shop:2")).async();
        site.awaitEvent("Waiting");
        assertThat(site.image()).isEqualTo("shop:1");
        site.kubelet.succeed(JobBuilder.NAME);

        deploy.join().orThrow();
        assertThat(site.image()).isEqualTo("shop:2");
        assertThat(site.runs()).isEqualTo(2);
    }

    private static void interrupts(Client client) {
        Site site = running(client, INTERRUPT);
        String old = site.job().uid();

        var deploy = client.command(site.namespace, INTERRUPT.image("shop:2")).async();
        Wait.until(
                "the pod to be told to stop",
                () -> site.kubelet.pods(JobBuilder.NAME).get(0).path("metadata").has("deletionTimestamp"));
        // The client has come back at least once while the pod is still stopping.
        site.awaitEvent("Waiting");
        assertThat(site.job().uid()).isEqualTo(old);
        site.kubelet.finishTerminating();
        assertThat(deploy.join().orThrow().stderr()).contains("was interrupted, which stopped its run");
        assertThat(site.job().suspended()).isFalse();
        assertThat(site.job().annotation(Markers.INTERRUPTED)).isEmpty();
        assertThat(site.kubelet
                        .awaitPod(JobBuilder.NAME)
                        .at("/spec/containers/0/image")
                        .asText())
                .isEqualTo("shop:2");
        site.deploy(client, INTERRUPT.image("shop:3")).orThrow();
        assertThat(site.runs()).isEqualTo(3);
    }

    private static void crashLoop() {
        Site site = running(Client.APPLY, RECREATE.pod("{restartPolicy: OnFailure}"));
        String old =
                site.kubelet.crashLoop(JobBuilder.NAME).at("/metadata/name").asText();

        assertThat(site.setImage("shop:2").status()).isEqualTo(200);

        assertThat(site.namespace
                        .api()
                        .get(site.namespace.path("pods/" + old))
                        .orThrow()
                        .path("metadata")
                        .has("deletionTimestamp"))
                .isTrue();
    }

    /** From 1.36 on, the Job controller itself clears the start time of a suspended Job, which makes more changes legal. */
    private static void interruptsALegalChange() {
        Site site = running(Client.APPLY, INTERRUPT);
        String change = "{spec: {template: {spec: {nodeSelector: {disk: ssd}}}}}";
        String old = site.job().uid();
        assertThat(site.patch(Api.MERGE_PATCH, change).status()).isEqualTo(429);
        Wait.until("the pod to stop", () -> site.kubelet.finishTerminating() > 0);
        site.namespace
                .api()
                .patch(
                        site.namespace.jobPath(JobBuilder.NAME) + "/status",
                        Api.MERGE_PATCH,
                        "{\"status\":{\"startTime\":null}}")
                .orThrow();

        site.patch(Api.MERGE_PATCH, change).orThrow();

        assertThat(site.job().uid()).isNotEqualTo(old);
        assertThat(site.job().suspended()).isFalse();
    }

    private static void resumesIfTheClientGivesUp() {
        Site site = running(Client.APPLY_SERVER_SIDE, INTERRUPT.spec("{suspend: false}"));

        assertThat(site.setImage("shop:2").status()).isEqualTo(429);
        assertThat(site.job().suspended()).isTrue();

        site.awaitEvent("Resumed");
        assertThat(site.job().suspended()).isFalse();
        assertThat(site.job().annotation(Markers.INTERRUPTED)).isEmpty();
        assertThat(site.job().metadata().path("managedFields").findValuesAsText("manager"))
                .noneMatch(manager -> manager.startsWith("rejob"));
        assertThat(site.runs()).isEqualTo(1);
    }

    @Test
    void theWaitLastsAboutTwoMinutesAndADryRunNeverWaits() {
        Site site = running(Client.APPLY, RECREATE);

        Response response = site.setImage("shop:2");
        Result preview = site.apply(RECREATE.image("shop:2"), "--dry-run=server");

        assertThat(response.status()).isEqualTo(429);
        assertThat(response.headers().firstValue("Retry-After")).contains("12");
        assertThat(response.message()).contains("still running (pod migrate-", "wait about 2m");
        assertThat(preview.orThrow().stderr()).contains("would be replaced once it has stopped");
    }

    @Test
    void rejectRefusesAtOnceAndForceDoesNotKillThePod() {
        JobBuilder manifest = RECREATE.setting("when-running", "reject");
        Site site = running(Client.APPLY, manifest);

        assertThat(site.apply(manifest.image("shop:2"), "--force").stderr())
                .contains("(Forbidden)", "The Job is running (pod migrate-");
        assertThat(site.runs()).isEqualTo(1);
    }

    @Test
    void aJobThatRunsInAnotherClusterIsWaitedFor() {
        Site site = new Site().queue(RECREATE.spec("{managedBy: example.com/elsewhere}"));
        site.namespace
                .api()
                .patch(
                        site.namespace.jobPath(JobBuilder.NAME) + "/status",
                        Api.MERGE_PATCH,
                        "{\"status\":{\"active\":1}}")
                .orThrow();

        assertThat(site.setImage("shop:2").status()).isEqualTo(429);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ImagePullBackOff", "CreateContainerConfigError"})
    void case15APodThatNeverStartedIsNotWaitedFor(String reason) {
        Site site = new Site().queue(RECREATE.image("shop:typo"));
        site.kubelet.stick(JobBuilder.NAME, reason);

        assertThat(site.setImage("shop:2").status()).isEqualTo(200);
        assertThat(site.runs()).isEqualTo(2);
    }
}
