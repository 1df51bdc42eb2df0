package dev.rejob.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.JobBuilder;
import dev.rejob.SideBySide;
import dev.rejob.sandbox.Api;
import dev.rejob.sandbox.Response;
import dev.rejob.sandbox.Wait;
import java.time.Duration;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Jobs that cannot simply be deleted and created. */
class ObstaclesIT {
    private static final JobBuilder RECREATE = JobBuilder.job("recreate");

    @Test
    void aForeignFinalizerIsRefusedBeforeAnyDelete() {
        Site site = new Site().queue(RECREATE.metadata("{finalizers: [example.com/hold]}"));

        site.assertRefused("finalizer example.com/hold");
        assertThat(site.job().terminating()).isFalse();
    }

    @Test
    void aDeleteGuardIsRespectedAndItsSuggestionWorks() {
        Site site = new Site().queue(RECREATE.setting("guard-delete", "true"));

        site.assertRefused("guarded against deletion");
        site.paste(site.setImage("shop:2").message(), "To lift the guard:");
        assertThat(site.setImage("shop:2").status()).isEqualTo(200);
    }

    /** Nothing shows when Rejob has begun to wait. If the Job went before that, the next try gives it longer. */
    @Test
    void aJobThatItsTtlIsRemovingIsWaitedOutAndCreated() {
        Iterator<Duration> headStarts =
                Stream.of(500, 1000, 2000, 3000, 3000).map(Duration::ofMillis).iterator();
        Site site;
        Response response;
        do {
            site = Site.completed(Client.APPLY, RECREATE);
            response = changeWhileTheTtlRemovesIt(site, headStarts.next());
        } while (response.status() == 404 && site.runs() == 1 && headStarts.hasNext());

        assertThat(response.status()).as(response.text()).isEqualTo(200);
        assertThat(site.imagesRun()).containsExactly("shop:1", "shop:2");
        assertThat(site.job().finalizers()).isEmpty();
    }

    private static Response changeWhileTheTtlRemovesIt(Site site, Duration headStart) {
        String pod = holdPod(site);
        site.patch(Api.MERGE_PATCH, "{spec: {ttlSecondsAfterFinished: 0}}").orThrow();
        Wait.until("the TTL to strike", () -> site.job().terminating());

        var change = CompletableFuture.supplyAsync(() -> site.setImage("shop:2"), task -> new Thread(task).start());
        Wait.sleep(headStart);
        assertThat(change).isNotDone();
        site.namespace
                .api()
                .patch(pod, Api.MERGE_PATCH, "{\"metadata\":{\"finalizers\":null}}")
                .orThrow();
        return change.join();
    }

    @Test
    void aJobThatSomeoneIsDeletingIsNotBroughtBack() {
        Site site = Site.completed(Client.APPLY, RECREATE);
        holdPod(site);
        site.namespace.kubectl().ok("delete", "job/migrate", "--cascade=foreground", "--wait=false");

        site.assertRefused("is being deleted");
    }

    /** Keeps a foreground deletion of the Job from ending. */
    private static String holdPod(Site site) {
        String pod = site.namespace.path("pods/"
                + site.kubelet.pods(JobBuilder.NAME).get(0).at("/metadata/name").asText());
        site.namespace
                .api()
                .patch(pod, Api.MERGE_PATCH, "{\"metadata\":{\"finalizers\":[\"example.com/hold\"]}}")
                .orThrow();
        return pod;
    }

    @Test
    void aKeptJobIsNotRecreatedFromAPatchButFromAWholeManifest() {
        Site site = Site.completed(Client.APPLY, JobBuilder.job("keep").env("DROPPED", "x"));
        site.apply(JobBuilder.job("keep")).orThrow();
        site.apply(RECREATE).orThrow();

        site.assertRefused("removed container main: env DROPPED", "delete job migrate");
        site.deploy(Client.REPLACE, RECREATE.image("shop:2")).orThrow();
        assertThat(site.container().toString()).doesNotContain("DROPPED");
        assertThat(site.job().diverged()).isFalse();
    }

    @TestFactory
    Stream<DynamicTest> aKeptJobThatLostNoFieldIsRecreatedOnceKeepIsLifted() {
        return SideBySide.each(Stream.of(Client.APPLY, Client.HELM_3, Client.HELM_4), client -> {
            Site site = new Site().queue(client, JobBuilder.job("keep"));
            site.deploy(client, JobBuilder.job("keep").image("shop:2").env("ADDED", "x"))
                    .orThrow();
            JobBuilder next = RECREATE.image("shop:3").env("ADDED", "x");

            site.paste(site.deploy(client, next).stderr(), "Lift it first:");
            site.deploy(client, next).orThrow();

            assertThat(site.image()).isEqualTo("shop:3");
            assertThat(site.container().path("env").findValuesAsText("name")).containsExactly("DB_URI", "ADDED");
            assertThat(site.job().diverged()).isFalse();
        });
    }

    @Test
    void aFailedOrStuckJobIsNotKept() {
        Site site = new Site().queue(JobBuilder.job("keep"));

        site.kubelet.stick(JobBuilder.NAME);
        site.assertRefused("cannot start (ImagePullBackOff)");
        site.kubelet.fail(JobBuilder.NAME, 1, "");
        site.assertRefused("it has failed");
    }

    @TestFactory
    Stream<DynamicTest> theNewJobGetsTheDefaultsOfAFreshOne() {
        return SideBySide.each(
                Stream.of(Client.APPLY, Client.APPLY_SERVER_SIDE, Client.REPLACE, Client.HELM_4), client -> {
                    JobBuilder base =
                            RECREATE.edit(job -> job.withObject("/spec").remove("backoffLimit"));
                    JobBuilder changed = base.image("shop:2").spec("""
                    {completionMode: Indexed, completions: 1, backoffLimitPerIndex: 1,
                     podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1]}}]}}""");
                    Site site =
                            new Site().queue(client, base.image("shop:latest").pod("{serviceAccountName: default}"));
                    JsonNode fresh = site.namespace
                            .api()
                            .post(
                                    site.namespace.jobsPath() + "?dryRun=All",
                                    changed.metadata("{name: other}").json())
                            .orThrow();

                    site.deploy(client, changed).orThrow();

                    for (String field :
                            List.of("/spec/template/spec", "/spec/backoffLimit", "/spec/podReplacementPolicy")) {
                        assertThat(site.job().json().at(field)).as(field).isEqualTo(fresh.at(field));
                    }
                });
    }

    @Test
    void aJobWhoseOwnershipWasWipedLosesNothing() {
        Site site = new Site().queue(RECREATE.env("KEPT", "x"));
        site.patch(Api.MERGE_PATCH, "{metadata: {managedFields: [{}]}}").orThrow();

        site.setImage("shop:2").orThrow();

        assertThat(site.container().path("env").findValuesAsText("name")).containsExactly("DB_URI", "KEPT");
        assertThat(site.runs()).isEqualTo(2);
    }

    @Test
    void aJobWithItsOwnSelectorKeepsIt() {
        Site site = new Site()
                .queue(RECREATE.spec("{manualSelector: true, selector: {matchLabels: {job-name: mine}}}")
                        .podMetadata("{labels: {job-name: mine}}"));

        site.setImage("shop:2").orThrow();

        assertThat(site.job().spec().path("selector").toString())
                .isEqualTo("{\"matchLabels\":{\"job-name\":\"mine\"}}");
        assertThat(site.runs()).isEqualTo(2);
    }

    @Test
    void aJobTooLargeToBackUpIsNotDeleted() {
        byte[] noise = new byte[600_000];
        new Random(1).nextBytes(noise);
        Site site = new Site()
                .queue(
                        Client.APPLY_SERVER_SIDE,
                        RECREATE.args(Base64.getEncoder().encodeToString(noise)));

        site.assertRefused("exceed the 1 MiB");
    }
}
